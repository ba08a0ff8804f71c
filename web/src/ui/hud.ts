// The text that is shown over the view.
import { byId, setText } from "../dom";
import { PHOTOS } from "../files/downloads";
import type { Game } from "../game";

export function showHud(game: Game): void {
  game.keepers.add(({ hud }) => {
    if (!hud) return;
    setText(byId("announcement"), hud.announcement.replace(`${PHOTOS}/`, ""));
    setText(
      byId("failure"),
      hud.failure && `Your edits are not being saved. Karst keeps trying.\n${hud.failure}`,
    );
    setText(
      byId("counters"),
      hud.overlay && `frame ${(game.seconds * 1000).toFixed(1)} ms\n${hud.overlay}`,
    );
    setText(byId("key-hint"), hud.hints[0]);
    setText(byId("touch-hint"), hud.hints[1]);
    setText(byId("score"), hud.treasure);
    byId("treasure").hidden = !hud.treasure;
    byId<HTMLMeterElement>("signal").value = hud.signal;
    byId("fly").ariaPressed = `${hud.flying}`;
  });
}
