// The compass, the map and the waypoints.
import { byId, make, setText } from "../dom";
import type { Game } from "../game";
import type { Landmark, MapView, News } from "../messages";
import { PICTURE, paintPicture } from "./icons";
import type { Panes } from "./panes";

/** Degrees clockwise from north. */
const bearingOf = ({ x, z }: Landmark, [fromX, fromZ]: News["place"]) =>
  (Math.atan2(x - fromX, fromZ - z) * 180) / Math.PI;

/** Its needle points north, and a dot towards each landmark. */
function showCompass(landmarks: Landmark[], place: News["place"]): void {
  const dial = byId("dial");
  dial.style.rotate = `${-place[2]}deg`;
  const dots = dial.querySelectorAll("i");
  for (const extra of [...dots].slice(landmarks.length)) extra.remove();
  landmarks.forEach((landmark, i) => {
    const { style } = dots[i] ?? dial.appendChild(make("i"));
    style.rotate = `${Math.round(bearingOf(landmark, place))}deg`;
    style.color = landmark.color;
  });
}

function drawMarks(
  view: MapView,
  scale: number,
  landmarks: Landmark[],
  place: News["place"],
): void {
  const canvas = byId<HTMLCanvasElement>("map-marks");
  const pen = canvas.getContext("2d", { willReadFrequently: true });
  if (!pen) return;
  const side = canvas.width;
  const pixel = (metres: number) => metres / scale + side / 2;
  // One that is off the map shows at its edge.
  const within = (at: number) => Math.min(Math.max(at, 16), side - 32);
  pen.clearRect(0, 0, side, side);
  Object.assign(pen, { font: "18px sans-serif", textAlign: "center", lineWidth: 3 });
  const paint = (path: string, color: string, x: number, y: number, degrees = 0) => {
    pen.setTransform(new DOMMatrix().translate(x, y).rotate(degrees));
    pen.fillStyle = color;
    pen.stroke(new Path2D(path));
    pen.fill(new Path2D(path));
    pen.resetTransform();
  };
  for (const { name, color, x, z } of landmarks) {
    const [left, top] = [within(pixel(x - view.x)), within(pixel(z - view.z))];
    paint("M0 -7L7 0L0 7L-7 0Z", color, left, top);
    pen.strokeText(name, left, top + 25);
    pen.fillText(name, left, top + 25);
  }
  paint("M0 -12L8 8L-8 8Z", "white", pixel(place[0] - view.x), pixel(place[1] - view.z), place[2]);
}

function listWaypoints({ engine }: Game, panes: Panes): void {
  const rows = engine.call("waypoints", {}).names.map((name) => {
    const go = () => {
      engine.call("errand", { command: `go ${name}` });
      panes.show();
    };
    const remove = () => engine.call("errand", { command: `unmark ${name}` });
    return make(
      "li",
      { className: "row" },
      make("span", {}, name),
      make("button", { type: "button", ariaLabel: `Go to ${name}`, onclick: go }, "Go"),
      make("button", { type: "button", ariaLabel: `Remove ${name}`, onclick: remove }, "Remove"),
    );
  });
  byId("waypoints").replaceChildren(...rows);
}

export function offerMap(game: Game, panes: Panes): void {
  const { engine } = game;
  const [picture, marks] = [byId<HTMLCanvasElement>("map-picture"), byId("map-marks")];
  const cut = byId<HTMLInputElement>("map-cut");
  let landmarks: Landmark[] = [];
  let view: MapView | null = null;
  let [scale, shown, listed] = [1, "", ""];

  game.listeners.add(({ hud, place }) => {
    landmarks = hud?.landmarks ?? landmarks;
    if (hud || shown !== `${place}`) showCompass(landmarks, place);
    shown = `${place}`;
    if (panes.current !== "map") return;
    const drawn = engine.call("map", { view, path: PICTURE });
    ({ view, scale } = drawn);
    cut.checked = view.cut;
    if (drawn.isNew) paintPicture(engine, picture);
    picture.ariaBusy = `${!drawn.isComplete}`;
    drawMarks(view, scale, landmarks, place);
    setText(byId("map-scale"), `${scale * picture.width} m across`);
    const names = JSON.stringify(landmarks.map(({ name }) => name));
    if (listed !== names) listWaypoints(game, panes);
    listed = names;
  });

  const change = (to: (old: MapView) => Partial<MapView>) => {
    if (view) view = { ...view, ...to(view) };
  };
  const zoomBy = (steps: number) => change(({ zoom }) => ({ zoom: zoom + steps }));
  const centre = () => {
    view = null;
  };
  byId("map").addEventListener("opened", centre);
  byId("map-here").onclick = centre;
  byId("map-in").onclick = () => zoomBy(-1);
  byId("map-out").onclick = () => zoomBy(1);
  cut.onchange = () => change(() => ({ cut: cut.checked }));
  marks.onwheel = (event) => {
    event.preventDefault();
    zoomBy(Math.sign(event.deltaY));
  };
  marks.onpointerdown = (start) => {
    let last = start;
    marks.setPointerCapture(start.pointerId);
    marks.onpointermove = (event) => {
      if (event.pointerId !== start.pointerId || !marks.hasPointerCapture(event.pointerId)) return;
      const metres = (scale * picture.width) / marks.clientWidth;
      change(({ x, z }) => ({
        x: x - (event.x - last.x) * metres,
        z: z - (event.y - last.y) * metres,
      }));
      last = event;
    };
  };

  const errand = (command: string) => engine.call("errand", { command });
  byId("go-home").addEventListener("click", () => errand("home"));
  byId("set-home").onclick = () => errand("mark home");
  byId("mark-form").onsubmit = (event) => {
    event.preventDefault();
    const field = byId<HTMLInputElement>("mark-name");
    errand(`mark ${field.value.trim() || engine.call("waypoints", {}).unused}`);
    field.value = "";
  };
}
