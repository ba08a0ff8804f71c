// The panel of the photo mode. The camera itself flies by the player's own keys and sticks.
import { byId, setText } from "../dom";
import type { Game } from "../game";
import type { PhotoControls } from "../messages";

/** The focus slider holds the logarithm of metres, and past this it makes all sharp. */
const FARTHEST_FOCUS = 6;

export function offerPhotoMode(game: Game): void {
  const slider = (name: string) => byId<HTMLInputElement>(`photo-${name}`);
  const adjust = (values: Partial<PhotoControls>) => {
    const now = game.engine.call("photoMode", values);
    setText(byId("photo-metres"), now.blurs ? `Focus: ${now.focus.toFixed(1)} m` : "Focus: all");
    setText(byId("photo-size"), `Size: ${now.size.join(" × ")}`);
    return now;
  };
  const plain = ["hour", "fov", "side"] as const;
  byId("photo").addEventListener("opened", () => {
    const now = adjust({});
    for (const name of plain) slider(name).valueAsNumber = now[name];
    slider("focus").value = slider("focus").max;
    game.canvas.focus();
  });
  for (const name of plain)
    slider(name).oninput = () => adjust({ [name]: slider(name).valueAsNumber });
  slider("focus").oninput = () => {
    const power = slider("focus").valueAsNumber;
    adjust({ focus: 2 ** power, blurs: power <= FARTHEST_FOCUS });
  };
  byId("take-photo").onclick = () => {
    game.controls.tap("screenshot", true);
    game.canvas.focus();
  };
}
