import type { Buzz } from "../messages";
import type { ControlState } from "./controls";

/** In the order of the standard mapping. */
const BUTTONS =
  "a b x y leftshoulder rightshoulder lefttrigger righttrigger back start leftstick rightstick dpup dpdown dpleft dpright".split(
    " ",
  );

/** The pad's arrows move the focus and work sliders, A presses, and B and Start close. */
function navigate(dialog: HTMLDialogElement, button: string): void {
  const items = [...dialog.querySelectorAll<HTMLElement>("button, input, select, summary")].filter(
    (item) => item.offsetParent,
  );
  const focused = document.activeElement as HTMLElement;
  const step = { dpup: -1, dpleft: -1, dpdown: 1, dpright: 1 }[button];
  if (button === "a") focused.click();
  if (button === "b" || button === "start") dialog.close();
  if (!step) return;
  if (
    focused instanceof HTMLInputElement &&
    focused.type === "range" &&
    /left|right/.test(button)
  ) {
    focused.stepUp(5 * step);
    focused.dispatchEvent(new Event("change"));
  } else {
    items.at((items.indexOf(focused) + step) % items.length)?.focus();
  }
}

export class Gamepads {
  private wereDown = new Set<string>();

  constructor(private readonly controls: ControlState) {}

  private static connected(): Gamepad[] {
    return (navigator.getGamepads?.() ?? []).filter(
      (pad): pad is Gamepad => pad?.mapping === "standard",
    );
  }

  /** Once a frame. */
  poll(): void {
    const pads = Gamepads.connected();
    const axis = (i: number) => pads.reduce((sum, pad) => sum + (pad.axes[i] ?? 0), 0);
    this.controls.padAxes = [axis(0), axis(1), axis(2), axis(3)];
    const down = new Set(BUTTONS.filter((_, i) => pads.some((pad) => pad.buttons[i]?.pressed)));
    const dialog = down.size > 0 ? document.querySelector<HTMLDialogElement>("dialog[open]") : null;
    for (const button of down) {
      if (this.wereDown.has(button)) continue;
      if (this.controls.listener) this.controls.listener(`Pad ${button}`);
      else if (dialog) navigate(dialog, button);
      else this.controls.set(`Pad ${button}`, true);
    }
    for (const button of this.wereDown)
      if (!down.has(button)) this.controls.set(`Pad ${button}`, false);
    this.wereDown = down;
  }

  rumble({ strength, seconds }: Buzz): void {
    // A motor needs a while to spin up.
    const effect = {
      duration: Math.max(seconds, 0.06) * 1000,
      weakMagnitude: strength,
      strongMagnitude: strength / 2,
    };
    for (const pad of Gamepads.connected())
      pad.vibrationActuator?.playEffect("dual-rumble", effect).catch(() => {});
  }
}
