import { deepEqual, equal, match, notDeepEqual, ok } from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { deflateSync } from "node:zlib";
import {
  frames,
  natively,
  notice,
  playable,
  run,
  scratch,
  screenshot,
  until,
  visitor,
} from "./support.js";

const recipe = (density, more = "") =>
  `[terrain]\nmaterial = "rock"\ndensity = "${density}"\n[materials.rock]\ncolor = "#8a8078"\n${more}`;
const linkOf = (text) => `#recipe=${deflateSync(text).toString("base64url")}`;

test("the editor marks a mistake at its line, reshapes the world, and gives a link", async (t) => {
  const user = await visitor(t, { viewport: { width: 800, height: 400 } });
  const page = await user.play(linkOf(recipe("-y")));
  await run(page, "set 9 30 9 rock");
  await page.keyboard.press("Tab");
  const text = page.getByLabel("The recipe's text");
  await text.fill(recipe("perln(x, z) - y"));
  match(await page.locator("#findings .error").innerText(), /^line 3: .*perln[\s\S]*perlin/);
  equal(await page.locator("#line-numbers .error").innerText(), "3");
  await screenshot(page, "editor");

  await text.fill(recipe("5 - y"));
  await page.keyboard.press("Control+Enter");
  const rock = (where) => run(where, "count 9 0 9 9 30 9");
  deepEqual(await rock(page), { air: 25, rock: 6 });
  await page.getByRole("button", { name: "Share a link" }).click();
  const link = await page.getByLabel("The link").inputValue();
  await run(page, "save");
  const address = page.url();
  await page.close();
  deepEqual(await rock(await user.play(link)), { air: 26, rock: 5 });
  deepEqual(await rock(await user.play(address)), { air: 25, rock: 6 });
});

test("a long recipe costs only its lines in view, and each is level with its number", async (t) => {
  const user = await visitor(t, { viewport: { width: 800, height: 400 } });
  const page = await user.play(linkOf(recipe("-y")));
  await page.keyboard.press("Tab");
  const text = page.getByLabel("The recipe's text");
  await text.waitFor();
  await text.evaluate(
    (field, value) => Object.assign(field, { value }) && 0,
    "\n".repeat(9000) + recipe("perln(x, z) - y"),
  );
  await page.keyboard.press("Control+Enter");
  await page.locator("#findings .error").click();
  const marked = page.locator("#line-numbers .error");
  equal(await marked.innerText(), "9003");
  await screenshot(page, "editor-long");
  const top = await text.evaluate(
    (field) => field.getBoundingClientRect().top + 4 + 9002 * 20 - field.scrollTop,
  );
  ok(Math.abs((await marked.boundingBox()).y - top) <= 1);
  ok((await page.locator("#line-numbers div").count()) < 30);

  // A browser restyles each line of the field as an element.
  const browser = user.context.browser();
  await browser.startTracing(page, { categories: ["devtools.timeline"] });
  await page.locator("#announcement").evaluate((line) => line.replaceChildren("news"));
  await run(page, "tp 9 40 9");
  await frames(page, 20);
  const restyled = JSON.parse(await browser.stopTracing())
    .traceEvents.filter(({ name }) => name === "UpdateLayoutTree")
    .map(({ args }) => args.elementCount);
  ok(restyled.length > 0 && Math.max(...restyled) < 100, `${restyled}`);
});

test("the hotbar's icons follow a material that the editor changes", async (t) => {
  const user = await visitor(t, { viewport: { width: 800, height: 400 } });
  const page = await user.play(linkOf(recipe("-y")));
  const isBlue = () => {
    const icon = document.querySelector("#hotbar canvas");
    const middle = icon.width >> 1;
    const [red, , blue] = icon.getContext("2d").getImageData(middle, middle, 1, 1).data;
    return blue > 2 * red;
  };
  equal(await page.evaluate(isBlue), false);
  await page.keyboard.press("Tab");
  await page.getByLabel("The recipe's text").fill(recipe("-y").replace("#8a8078", "#1020e0"));
  await page.keyboard.press("Control+Enter");
  await until(() => page.evaluate(isBlue));
});

test("a recipe that extends a preset goes into a link", async (t) => {
  const user = await visitor(t, { viewport: { width: 800, height: 400 } });
  const page = await user.play(linkOf('extends = "flat"'));
  await page.keyboard.press("Tab");
  await page.getByRole("button", { name: "Share a link" }).click();
  const link = await page.getByLabel("The link").inputValue();
  const hash = "hash -8 -8 -8 8 8 8";
  await page.close();
  deepEqual(await run(await user.play(link), hash), natively(["flat"], hash));
});

test("with no threads, a Web Worker decodes the heightmap that the editor reads anew", async (t) => {
  const samples = Buffer.from(new Uint8Array(1100 * 1100).map((_, i) => (i % 1100) / 9));
  writeFileSync(join(scratch, "steps.raw"), samples);
  const user = await visitor(t, { viewport: { width: 800, height: 400 }, serviceWorkers: "block" });
  const page = await user.open();
  await page.getByLabel("Or choose one").setInputFiles(join(scratch, "steps.raw"));
  await page.getByRole("button", { name: "Play" }).click();
  await playable(page);
  let workers = 0;
  page.on("worker", () => ++workers);
  await page.keyboard.press("Tab");
  const field = page.getByLabel("The recipe's text");
  const apply = async (text) => {
    await page.locator("#findings").evaluate((list) => list.replaceChildren());
    await field.fill(text);
    await page.keyboard.press("Control+Enter");
  };
  const steps = (options) =>
    recipe("land(x, z) - y", `[heightmaps.land]\nfile = "steps.raw"\nheight = 2000\n${options}`);
  const hash = "hash 0 0 0 63 63 63";
  const nativeHash = (text) => {
    writeFileSync(join(scratch, "steps.toml"), text);
    return natively([join(scratch, "steps.toml")], hash);
  };

  await apply(steps("size = [9, 9]"));
  match(await page.locator("#findings .error").innerText(), /^line 7: .*not 9 x 9/);
  await field.fill(steps("smooth = true"));
  await page.getByText("No mistakes").waitFor();
  const workersSoFar = workers;
  await apply(steps("smooth = true"));
  deepEqual(await run(page, hash), nativeHash(steps("smooth = true")));
  ok(workers > 0);
  equal(workers, workersSoFar, "what the check has decoded is kept");

  // The second waits for the first. The world keeps the file, which its recipe then does not name.
  await apply(steps("size = [2200, 550]"));
  await apply(recipe("-y"));
  await run(page, "save");
  ok(workers > workersSoFar);
  await until(() => page.workers().length === 0);
  await frames(page, 30);
  deepEqual(await run(page, hash), nativeHash(recipe("-y")));
  await page.reload();
  await playable(page);
  await page.keyboard.press("Tab");
  // Leaving waits for it too.
  const address = page.url();
  await apply(steps(""));
  await page.locator("#leave").dispatchEvent("click");
  await page.waitForURL(user.url);
  await page.goto(address);
  await playable(page);
  deepEqual(await run(page, hash), nativeHash(steps("")));
  notDeepEqual(nativeHash(steps("")), nativeHash(steps("smooth = true")));
});

test("a bad address is refused in plain words, and a link's recipe reads no file", async (t) => {
  const user = await visitor(t);
  for (const [address, words] of [
    ["?world=overwrld", /no preset "overwrld"[\s\S]*overworld/],
    ["?world=flat&seed=1.5", /"1.5" is no whole number/],
    ["?saved=none", /no such world/],
    [linkOf(recipe("-y")).slice(0, 40), /damaged or cut short/],
    [linkOf("#".repeat(9e6)), /over 1 MiB/],
    [linkOf(recipe("<img src=x>")), /line 3: /],
    [linkOf('extends = "/home/settings.toml"'), /line 1: .*settings.toml/],
  ]) {
    const page = await user.open(address);
    match(await notice(page), words);
    await page.close();
  }
});

test("a browser that lacks something is told which", async (t) => {
  for (const [lack, words] of [
    [() => Object.assign(WebAssembly, { validate: () => false }), /lacks WebAssembly with SIMD/],
    [() => Object.assign(HTMLCanvasElement.prototype, { getContext: () => null }), /no WebGL 2/],
  ])
    match(await notice(await (await visitor(t, { before: [lack] })).open("?world=flat")), words);
});

test("a GPU that refuses the long shaders locks nobody out, and nor does refused shared memory", async (t) => {
  const refuse = () => {
    const { shaderSource } = WebGL2RenderingContext.prototype;
    WebGL2RenderingContext.prototype.shaderSource = function (shader, text) {
      shaderSource.call(this, shader, text.includes("find_spot") ? "refused" : text);
    };
    WebAssembly.Memory = new Proxy(WebAssembly.Memory, { construct: () => new ArrayBuffer(-1) });
  };
  const page = await (await visitor(t, { settings: "view = 32", before: [refuse] })).open(
    "?world=flat",
  );
  match(await notice(page), /driver refuses/);
  const downloading = page.waitForEvent("download");
  await page.getByRole("button", { name: "Download the world" }).click();
  equal((await downloading).suggestedFilename(), "rescued.karst");
  await page.evaluate(() =>
    localStorage.setItem("karst settings", "view = 32\n[bindings]\nfly = ['K']"),
  );
  await Promise.all([
    page.waitForEvent("load"),
    page.getByRole("button", { name: "lightest graphics" }).click(),
  ]);
  deepEqual(await run(await playable(page), "count 0 0 0 0 0 0"), { air: 1 });
  match(await page.evaluate(() => localStorage["karst settings"]), /fly = .*K/);
});
