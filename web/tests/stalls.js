// The longest that each of a player's deeds holds the page's main thread, drawing aside.
// Usage: KARST_BUILD=build node web/tests/stalls.js [PRESET]
import { execFileSync } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import {
  drawNothing,
  frames,
  karst,
  playable,
  run,
  STANDALONE,
  scratch,
  visitor,
} from "./support.js";

const [preset = "karst"] = process.argv.slice(2);

/** By the thread's own clock, which stops while the emulated GPU has the core, and by the wall's. */
function longestTaskIn({ traceEvents }) {
  const { pid, tid } = traceEvents.find(({ name }) => name === "TimeStamp");
  const tasks = traceEvents.filter(
    (event) => event.name === "RunTask" && event.pid === pid && event.tid === tid,
  );
  const most = (key) => Math.round(Math.max(...tasks.map((task) => task[key] ?? 0)) / 100) / 10;
  return { cpu_ms: most("tdur"), wall_ms: most("dur") };
}

/** A file of rolling hills with some roughness, as 16-bit samples. */
function heightmapOf(side) {
  const height = (x, z) => 9000 * (2 + Math.sin(x / 90) + Math.cos(z / 70)) + ((x * z) % 61);
  const samples = Uint16Array.from({ length: side * side }, (_, i) =>
    height(i % side, Math.floor(i / side)),
  );
  writeFileSync(join(scratch, "hills.r16"), samples);
  return join(scratch, "hills.r16");
}

/** A saved world with a survey of 20,000 legs, and 24 houses that are each a file of 16³ blocks. */
function caveWithHouses() {
  const path = (name) => join(scratch, name);
  if (existsSync(path("cave.karst"))) return path("cave.karst");
  const legs = Array.from(
    { length: 20000 },
    (_, i) => `${i} ${i + 1} 9 ${(i * i) % 170} ${(i % 9) - 4}`,
  );
  writeFileSync(path("cave.svx"), ["*fix 0 0 0 -20", ...legs, ""].join("\n"));
  execFileSync("cavern", ["-q", "cave.svx"], { cwd: scratch });
  const house = ["fill 0 0 0 15 15 15 planks", "fill 1 1 1 14 14 14 air", "copy 0 0 0 15 15 15"];
  const names = Array.from({ length: 24 }, (_, i) => `house${i}`);
  karst(["run", "flat"], [...house, ...names.map((name) => `save ${path(name)}.schem`)].join("\n"));
  const recipe = [
    'extends = "flat"\nterrain.carve = "cave(x, y, z)"\n[surveys.cave]\nfile = "cave.3d"\nsize = 3',
    ...names.map((name) => `[prefabs.${name}]\nfile = "${name}.schem"`),
  ];
  writeFileSync(path("cave.toml"), recipe.join("\n"));
  karst(["new", path("cave.karst"), "--recipe", path("cave.toml")]);
  return path("cave.karst");
}

const linesOf = (length, line) => Array.from({ length }, (_, i) => `\n${line(i)}`).join("");

/** Each is a name, the deed, and perhaps what must come first and is not timed. */
function deedsOn(page) {
  const press = (id) => page.locator(id).dispatchEvent("click");
  const edit = (old, now) =>
    page.locator("#recipe").evaluate(
      (field, change) => {
        field.value = field.value.replace(...change);
        field.dispatchEvent(new Event("input"));
      },
      [old, now],
    );
  const type = async () => {
    await edit(/$/, " ");
    await page.getByText("No mistakes").waitFor();
  };
  const apply = async (old, now) => {
    await page.locator("#findings").evaluate((list) => list.replaceChildren());
    await edit(old, now);
    await press("#apply");
    await page.getByText("The world has taken it").waitFor();
  };
  const choose = async (file) => {
    await page.evaluate(() => {
      window.chooser = Object.assign(document.createElement("input"), { type: "file" });
    });
    await (await page.evaluateHandle("chooser")).setInputFiles(file);
  };
  const drop = async () => {
    await page.evaluate(() => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(window.chooser.files[0]);
      dispatchEvent(new DragEvent("drop", { dataTransfer }));
    });
  };
  const play = page.getByRole("button", { name: "Play" });
  const editAfter = async (leave) => {
    await Promise.all([page.waitForEvent("load"), leave()]);
    await playable(page);
    await press("#open-editor");
    await frames(page, 600);
  };
  const commands = (...lines) => lines.map((line) => [line, () => run(page, line)]);
  return [
    ["nothing", () => {}],
    ...commands(
      "fill ~20 ~-50 ~20 ~219 ~49 ~219 brick",
      "undo",
      "redo",
      "sphere ~-100 ~-30 ~ 60 air",
      "set ~2 ~ ~ oak_door",
      "copy ~-230 ~-50 ~-100 ~-31 ~49 ~99",
      "paste clipboard ~ ~ ~-300",
      "save",
      "save copy.karst",
      "save model.schem",
      "save model.vox",
      "fill ~-400 ~-20 ~-400 ~399 ~4 ~399 brick",
    ),
    ["open the palette", () => press("#open-palette")],
    ["open the map", () => press("#open-map")],
    ["open the editor", () => press("#open-editor")],
    ["type in a recipe", type],
    ["apply another seed", () => apply(/^seed = .*/m, "seed = 7")],
    [
      "apply another texture",
      () =>
        apply(
          /$/,
          '\n[materials.slag]\nshape = "smooth"\npattern = "scallops"\ncolor = "#406060"\n',
        ),
    ],
    [
      "take a photo",
      () => Promise.all([page.waitForEvent("download"), press("#take-photo")]),
      () => press("#open-photo"),
    ],
    ...commands("count 5000 -100 5000 5400 100 5400", "tp 100000 200 0", "home"),
    ["drop a heightmap", () => drop().then(() => play.waitFor()), () => choose(heightmapOf(4097))],
    ["type in its recipe", type, () => editAfter(() => play.click())],
    ["apply its recipe", () => apply(/$/, "\n# The same land.\n")],
    ["apply another exaggeration", () => apply(/^exaggerate = .*/m, "exaggerate = 2")],
    ["apply smoothing", () => apply(/^smooth = .*/m, "smooth = true")],
    ...commands("sphere ~ ~-40 ~ 30 air", "save hills.karst"),
    [
      "type in a recipe with a survey and prefabs",
      type,
      () => choose(caveWithHouses()).then(() => editAfter(drop)),
    ],
    ["apply wider passages", () => apply("size = 3", "size = 5")],
    [
      "apply 200 more materials",
      () =>
        apply(
          /$/,
          linesOf(200, (i) => `[materials.m${i}]\ncolor = "#${404000 + i}"`),
        ),
    ],
    [
      "apply 25,000 more lines",
      () =>
        apply(
          /$/,
          linesOf(25000, (i) => `# Remark number ${i}`),
        ),
    ],
  ];
}

for (const way of ["threads", "slices"]) {
  test(way, async (t) => {
    const user = await visitor(t, {
      settings: STANDALONE,
      serviceWorkers: way === "slices" ? "block" : "allow",
      before: [drawNothing],
      viewport: { width: 320, height: 180 },
    });
    const [page, browser] = [await user.play(`?world=${preset}`), user.context.browser()];
    await frames(page, 600);
    for (const [deed, act, prepare] of deedsOn(page)) {
      await prepare?.();
      await browser.startTracing(page, {
        categories: ["devtools.timeline", "disabled-by-default-devtools.timeline"],
      });
      await act();
      // What follows from it: saving, light and meshes.
      await frames(page, 120);
      const longest = longestTaskIn(JSON.parse(await browser.stopTracing()));
      console.log(JSON.stringify({ way, deed, ...longest }));
    }
  });
}
