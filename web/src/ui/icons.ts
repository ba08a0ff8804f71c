// Materials as small cubes.
import { make } from "../dom";
import type { Engine } from "../engine";
import type { Icon } from "../messages";

const SIDE = 16;

function textureOf(texels: number[], isOpaque: boolean, brightness: number): HTMLCanvasElement {
  const bytes = Uint8ClampedArray.from(texels, (value, i) =>
    i % 4 < 3 ? value * brightness : isOpaque ? 255 : value && Math.max(value, 110),
  );
  const canvas = make("canvas", { width: SIDE, height: SIDE });
  canvas
    .getContext("2d", { willReadFrequently: true })
    ?.putImageData(new ImageData(bytes, SIDE), 0, 0);
  return canvas;
}

function draw({ flat, opaque, top, side }: Icon): HTMLCanvasElement {
  const canvas = make("canvas", { width: 72, height: 72 });
  // On the CPU, so that it outlasts a lost context.
  const pen = canvas.getContext("2d", { willReadFrequently: true });
  if (!pen) return canvas;
  pen.imageSmoothingEnabled = false;
  const face = (texels: number[], brightness: number, matrix: number[]) => {
    pen.setTransform(new DOMMatrix(matrix));
    pen.drawImage(textureOf(texels, opaque, brightness), 0, 0);
  };
  if (flat) {
    face(side, 1, [4, 0, 0, 4, 4, 4]);
  } else {
    face(top, 1, [2, 1, -2, 1, 36, 2]);
    face(side, 0.84, [2, 1, 0, 2.25, 4, 18]);
    face(side, 0.65, [2, -1, 0, 2.25, 36, 34]);
  }
  return canvas;
}

/** It selects the material. */
export function materialButton(
  engine: Engine,
  material: number,
  showsName: boolean,
): HTMLButtonElement {
  const icon = engine.call("icon", { material });
  const name = icon.name.replaceAll("_", " ");
  const button = make(
    "button",
    { type: "button", title: name, ariaLabel: name, value: `${material}` },
    draw(icon),
    showsName ? name : "",
  );
  button.addEventListener("click", () => engine.call("select", { material }));
  return button;
}
