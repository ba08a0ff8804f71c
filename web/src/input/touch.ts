// A stick under the left thumb. The right one looks, taps to build, and holds to dig.
import { byId } from "../dom";
import type { ControlState } from "./controls";

const STICK_PIXELS = 56;
/** A finger that moves no further has not been dragged. */
const SLOP_PIXELS = 10;
const HOLD_MILLISECONDS = 350;
/** Counts of a mouse that a pixel of a drag stands for. */
const LOOK_GAIN = 2.5;

interface Finger {
  move(event: PointerEvent): void;
  /** It is not `lifted` if the system has taken the touch away. */
  end(event: PointerEvent, lifted: boolean): void;
}

function walkingFinger(start: PointerEvent, controls: ControlState): Finger {
  const [stick, knob] = [byId("stick"), byId("knob")];
  const rest = stick.getBoundingClientRect();
  stick.style.translate = `${start.x - rest.x - rest.width / 2}px ${start.y - rest.y - rest.height / 2}px`;
  return {
    move({ x, y }) {
      const [right, down] = [x - start.x, y - start.y];
      const far = Math.hypot(right, down);
      const reach = Math.max(far, STICK_PIXELS);
      controls.touchStick = [right / reach, down / reach];
      controls.set("sprint", far > 1.5 * STICK_PIXELS, true);
      knob.style.translate = `${(right / reach) * STICK_PIXELS}px ${(down / reach) * STICK_PIXELS}px`;
    },
    end() {
      controls.touchStick = [0, 0];
      controls.set("sprint", false, true);
      stick.style.translate = knob.style.translate = "";
    },
  };
}

function lookingFinger(start: PointerEvent, controls: ControlState): Finger {
  let last = start;
  let isDragged = false;
  let isResting = true;
  // After a slow frame the timer may be due while the finger's lifting still waits to be told.
  // Input is delivered before the next frame, so the hold begins only then.
  setTimeout(
    () => requestAnimationFrame(() => isResting && controls.set("dig", true, true)),
    HOLD_MILLISECONDS,
  );
  return {
    move(event) {
      if (!isDragged && Math.hypot(event.x - start.x, event.y - start.y) < SLOP_PIXELS) return;
      isDragged = true;
      isResting = false;
      controls.turn((event.x - last.x) * LOOK_GAIN, (event.y - last.y) * LOOK_GAIN);
      last = event;
    },
    end(event, lifted) {
      isResting = false;
      controls.set("dig", false, true);
      const isBrief = event.timeStamp - start.timeStamp < HOLD_MILLISECONDS;
      if (lifted && isBrief && !isDragged) controls.tap("place", true);
    },
  };
}

export const isTouched = () => document.body.classList.contains("touched");

export function listenToTouch(canvas: HTMLCanvasElement, controls: ControlState): void {
  // The controls on the screen follow whichever pointer was used last.
  const show = (touched: boolean) => document.body.classList.toggle("touched", touched);
  show(matchMedia("(pointer: coarse)").matches);
  addEventListener("pointerdown", (event) => show(event.pointerType !== "mouse"), {
    capture: true,
  });

  const fingers = new Map<number, { finger: Finger; walks: boolean }>();
  canvas.addEventListener("pointerdown", (event) => {
    if (event.pointerType === "mouse") return;
    // No mouse events follow it then.
    event.preventDefault();
    const walks = event.x < innerWidth * 0.4 && event.y > innerHeight * 0.3;
    if ([...fingers.values()].some((other) => other.walks === walks)) return;
    fingers.set(event.pointerId, {
      finger: (walks ? walkingFinger : lookingFinger)(event, controls),
      walks,
    });
  });
  canvas.addEventListener("pointermove", (event) =>
    fingers.get(event.pointerId)?.finger.move(event),
  );
  for (const type of ["pointerup", "pointercancel"] as const) {
    canvas.addEventListener(type, (event) => {
      fingers.get(event.pointerId)?.finger.end(event, type === "pointerup");
      fingers.delete(event.pointerId);
    });
  }
  // Safari zooms on a pinch whatever the style says.
  addEventListener("gesturestart", (event) => event.preventDefault());

  for (const button of document.querySelectorAll<HTMLElement>("[data-action]")) {
    const action = button.dataset.action ?? "";
    button.onpointerdown = () => controls.set(action, true, true);
    button.onpointerup =
      button.onpointercancel =
      button.onpointerleave =
        () => controls.set(action, false, true);
    button.oncontextmenu = (event) => event.preventDefault();
    // As from a keyboard or a screen reader.
    button.onclick = (event) => event.detail === 0 && controls.tap(action, true);
  }
}
