// The player's settings: the same file as the program's, kept by the browser, and their controls.
import { byId, make, preferences } from "../dom";
import type { Engine } from "../engine";
import type { Game } from "../game";

const PATH = "/home/settings.toml";

const SLIDERS = {
  volume: "Volume",
  view: "View distance",
  fov: "Field of view",
  sensitivity: "Sensitivity",
};
const SWITCHES = {
  vr_standalone: "Standalone quality, for phones and headsets",
  vr_adaptive: "Lower the resolution to keep the frame rate",
  invert_y: "Invert up and down",
};
/** Of the desktop quality. */
const EFFECTS = {
  depth_of_field: "Depth of field",
  light_shafts: "Light shafts",
  deep_clouds: "Deep clouds",
  contact_shadows: "Contact shadows",
  lamp_shadows: "Lamp shadows",
  reflections: "Reflections",
  bloom: "Bloom",
  shed_passes: "Give effects up to keep the frame rate",
};

function isMobile(): boolean {
  return (
    matchMedia("(pointer: coarse)").matches ||
    /Android|iPhone|iPad|OculusBrowser|Pico|Mobile/i.test(navigator.userAgent)
  );
}

const startingWith = (isStandalone: boolean) => `memory = 192\nvr_standalone = ${isStandalone}\n`;

/** For the next load, after a GPU has refused what was asked of it. The keys stay. */
export function resetGraphicsSettings(): void {
  const bindings = /^\[bindings\][\s\S]*/m.exec(preferences.get("settings") ?? "") ?? "";
  preferences.set("settings", startingWith(true) + bindings);
}

export function loadSettings(engine: Engine): void {
  const { files } = engine;
  let text = preferences.get("settings") ?? startingWith(isMobile());
  files.writeFile(PATH, text);
  engine.call("loadSettings", { path: PATH });
  // The engine rewrites the file, for the page's menu and the headset's alike.
  const keep = () => {
    const now = new TextDecoder().decode(files.readFile(PATH));
    if (now !== text) preferences.set("settings", now);
    text = now;
  };
  setInterval(keep, 500);
  addEventListener("pagehide", keep);
}

function showValues(engine: Engine): void {
  const { numbers, switches } = engine.call("settings", {});
  const sliders = Object.entries(SLIDERS).map(([key, label]) => {
    const { value = 0, low = 0, high = 1 } = numbers[key] ?? {};
    // One that spans a great range goes by ratios.
    const isLogarithmic = low > 0 && high / low > 20;
    const valueAt = (part: number) =>
      isLogarithmic ? low * (high / low) ** part : low + (high - low) * part;
    const part = isLogarithmic
      ? Math.log(value / low) / Math.log(high / low)
      : (value - low) / (high - low);
    const input = make("input", { type: "range", value: `${100 * part}` });
    const shown = make("span");
    const chosen = () => Number(valueAt(input.valueAsNumber / 100).toPrecision(2));
    input.oninput = () => {
      input.ariaValueText = `${chosen()}`;
      shown.textContent = `${label}: ${chosen()}`;
    };
    input.onchange = () => {
      input.dispatchEvent(new Event("input"));
      engine.call("settings", { [key]: chosen() });
    };
    shown.textContent = `${label}: ${value}`;
    return make("label", {}, shown, input);
  });
  const box = ([key, label]: [string, string]) => {
    const input = make("input", { type: "checkbox", checked: switches[key] });
    input.onchange = () => engine.call("settings", { [key]: input.checked });
    return make("label", {}, label, input);
  };
  const effects = make(
    "details",
    {},
    make("summary", {}, "Effects, at desktop quality"),
    ...Object.entries(EFFECTS).map(box),
  );
  byId("settings").replaceChildren(...sliders, ...Object.entries(SWITCHES).map(box), effects);
}

function showBindings(game: Game): void {
  const { engine, controls } = game;
  const rows = engine.call("settings", {}).bindings.map(({ action, controls: names }, row) => {
    const title = action.replaceAll("_", " ");
    const add = make(
      "button",
      { type: "button", ariaLabel: `Add a key or button for ${title}` },
      "+",
    );
    add.onclick = () => {
      add.textContent = "Press one";
      controls.listener = (control) => {
        controls.listener = undefined;
        if (control !== "Escape") engine.call("bind", { action, control });
        showBindings(game);
        byId("bindings").querySelectorAll("button")[row]?.focus();
      };
    };
    return make(
      "tr",
      {},
      make("th", { scope: "row" }, title),
      make("td", {}, names.join(", ")),
      make("td", {}, add),
    );
  });
  byId("bindings").replaceChildren(...rows);
}

export function offerSettings(game: Game): void {
  byId("menu").addEventListener("opened", () => {
    showValues(game.engine);
    showBindings(game);
  });
  byId("reset-bindings").onclick = () => {
    game.engine.call("resetBindings", {});
    showBindings(game);
  };
  const rate = byId<HTMLSelectElement>("frame-rate");
  rate.value = preferences.get("frame rate") ?? rate.value;
  rate.onchange = () => preferences.set("frame rate", rate.value);
}
