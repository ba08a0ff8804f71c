// Pictures that the engine draws.
import { make } from "../dom";
import type { Engine } from "../engine";

/** Where it leaves their pixels. */
export const PICTURE = "/home/picture";

export const labelOf = (name: string) => name.replaceAll("_", " ");

/** Fills the canvas, which is square, with the latest. */
export function paintPicture(engine: Engine, canvas: HTMLCanvasElement): void {
  const pixels = new Uint8ClampedArray(engine.files.readFile(PICTURE));
  // On the CPU, so that it outlasts a lost context.
  canvas
    .getContext("2d", { willReadFrequently: true })
    ?.putImageData(new ImageData(pixels, canvas.width), 0, 0);
}

export function iconOf(engine: Engine, name: string): HTMLCanvasElement {
  const side = engine.call("icon", { name, path: PICTURE });
  const canvas = make("canvas", { width: side, height: side });
  paintPicture(engine, canvas);
  return canvas;
}
