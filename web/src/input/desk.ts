// The keyboard and the mouse.
import type { ControlState } from "./controls";

/** Where the settings file's name is not simply the browser's. */
const KEY_NAMES: Record<string, string> = {
  Enter: "Return",
  BracketLeft: "[",
  BracketRight: "]",
  Backquote: "`",
  Slash: "/",
  Backslash: "\\",
  Minus: "-",
  Equal: "=",
  Semicolon: ";",
  Quote: "'",
  Comma: ",",
  Period: ".",
};

/** By its position, whatever the layout. */
function keyName(code: string): string {
  return (
    KEY_NAMES[code] ??
    code
      .replace(/^(Key|Digit|Arrow)/, "")
      .replace(/^Numpad/, "Keypad ")
      .replace(/^(Shift|Control|Alt)(Left|Right)$/, "$2 $1")
      .replace("Control", "Ctrl")
  );
}

const mouseName = (button: number) => `Mouse ${["left", "middle", "right"][button] ?? button + 1}`;

/** A browser may refuse, as it does just after Escape. A click then asks again. */
export function lockPointer(canvas: HTMLCanvasElement): void {
  Promise.resolve(canvas.requestPointerLock?.()).catch(() => {});
}

/** `isPlaying` is false while a menu or a panel has the keys. While `drags`, a click takes no pointer. */
export function listenToDesk(
  canvas: HTMLCanvasElement,
  controls: ControlState,
  isPlaying: () => boolean,
  drags: () => boolean,
): void {
  const isLocked = () => document.pointerLockElement === canvas;
  addEventListener("keydown", (event) => {
    const name = keyName(event.code);
    if (controls.listener) {
      event.preventDefault();
      return controls.listener(name);
    }
    // The browser keeps its own shortcuts, and a button that has the focus its keys.
    const isShortcut =
      event.metaKey ||
      (event.ctrlKey && event.key !== "Control") ||
      name === "F5" ||
      name === "F12";
    const isOnButton =
      event.target instanceof HTMLButtonElement && ["Tab", "Space", "Return"].includes(name);
    const isOnSlider =
      event.target instanceof HTMLInputElement && /^(Tab|Arrow|Home|End)/.test(event.code);
    if (!isPlaying() || isShortcut || isOnButton || isOnSlider || event.defaultPrevented) return;
    event.preventDefault();
    controls.set(name, true);
  });
  addEventListener("keyup", (event) => controls.set(keyName(event.code), false));
  addEventListener("blur", () => controls.releaseAll());

  canvas.addEventListener("mousedown", (event) => {
    if (isLocked()) controls.set(mouseName(event.button), true);
    else if (isPlaying() && !drags()) lockPointer(canvas);
  });
  addEventListener("mouseup", (event) => controls.set(mouseName(event.button), false));
  addEventListener("mousemove", ({ buttons, target, movementX, movementY }) => {
    if (isLocked() || (drags() && buttons > 0 && target === canvas))
      controls.turn(movementX, movementY);
  });
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());

  // A touchpad sends many small steps where a wheel sends one.
  let scrolled = 0;
  const onWheel = (event: WheelEvent) => {
    event.preventDefault();
    scrolled += event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? event.deltaY : 50 * event.deltaY;
    if (Math.abs(scrolled) < 50) return;
    controls.tap(scrolled > 0 ? "Wheel down" : "Wheel up");
    scrolled = 0;
  };
  canvas.addEventListener("wheel", onWheel, { passive: false });
}
