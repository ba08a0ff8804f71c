import { deepEqual, equal, match, ok, rejects } from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import {
  blocksOf,
  difference,
  frames,
  hueAt,
  karst,
  MODEST,
  natively,
  picture,
  playable,
  position,
  run,
  scratch,
  screenshot,
  until,
  visitor,
} from "./support.js";

const DESKTOP = MODEST.replace("standalone = true", "standalone = false");
const isLocked = (page) => page.evaluate(() => !!document.pointerLockElement);
/** A locked pointer's, which a test driver cannot move. */
const moveMouse = (page, movementX, movementY) =>
  page.evaluate((motion) => dispatchEvent(new MouseEvent("mousemove", motion)), {
    movementX,
    movementY,
  });

test("the start page leads into a world, which keys and the mouse play", async (t) => {
  const countSound = () => {
    const { start } = AudioBufferSourceNode.prototype;
    AudioBufferSourceNode.prototype.start = function (when) {
      window.loudest = Math.max(window.loudest ?? 0, ...this.buffer.getChannelData(0));
      start.call(this, when);
    };
  };
  const page = await (await visitor(t, { before: [countSound] })).open();
  await page.getByLabel("Seed").fill("5");
  await page.getByRole("link", { name: /Flat/ }).click();
  await playable(page);
  ok(await page.evaluate(() => crossOriginIsolated));
  const view = await picture(page, "desk");
  deepEqual(
    [hueAt(view, 0.5, 0.1), hueAt(view, 0.5, 0.9)].map((hue) => hue === "g"),
    [false, true],
  );

  await page.mouse.click(240, 150);
  await until(() => isLocked(page));
  await run(page, "tp 0.5 0 0.5");
  await page.keyboard.down("KeyW");
  await until(async () => Math.hypot(...(await position(page))) > 3);
  await page.keyboard.up("KeyW");
  await until(() => page.evaluate(() => window.loudest > 0.005));

  const ground = "count -20 -1 -20 20 -1 20";
  await moveMouse(page, 0, 500);
  await frames(page, 2);
  await page.mouse.down();
  await page.mouse.up();
  await until(async () => (await run(page, ground)).air >= 1);
  await page.keyboard.press("KeyZ");
  await until(async () => !(await run(page, ground)).air);
  await page.keyboard.press("Digit3");
  await page.locator("#hotbar button:nth-child(3)[aria-pressed=true]").waitFor();

  const photo = page.waitForEvent("download");
  await page.keyboard.press("F2");
  equal(hueAt(await blocksOf(page, readFileSync(await (await photo).path())), 0.2, 0.5), "g");

  await page.keyboard.press("KeyT");
  await page.getByLabel("Command").fill("set 0 9 0 <b>brik</b>");
  await page.keyboard.press("Enter");
  match(await page.locator("#log .error").innerText(), /"<b>brik<\/b>"[\s\S]*Fix: /);
  await page.keyboard.press("Escape");
  await until(() => isLocked(page));
  await page.evaluate(() => document.exitPointerLock());
  await page.getByText("Keys and buttons").click();
  await page.getByLabel("Add a key or button for fly").click();
  await page.keyboard.press("KeyK");
  await until(() => page.evaluate(() => /\nfly = .*"K"/.test(localStorage["karst settings"])));
  await screenshot(page, "menu");
  await page.getByRole("button", { name: "Save and leave" }).click();
  await page.getByRole("link", { name: /flat, seed 5/ }).waitFor();
});

test("the photo mode has its own camera, hour and size, and leaves the player be", async (t) => {
  const page = await (await visitor(t, { settings: DESKTOP })).play("?world=flat");
  const before = await position(page);
  await page.keyboard.press("F7");
  await page.getByLabel("Hour").fill("0");
  await page.getByLabel("Size").fill("640");
  await page.keyboard.down("KeyW");
  await page.mouse.move(400, 240);
  await page.mouse.down();
  await page.mouse.move(400, 200, { steps: 2 });
  await page.mouse.up();
  await frames(page, 3);
  await page.keyboard.up("KeyW");
  await screenshot(page, "photo-mode");
  const download = page.waitForEvent("download");
  await page.getByText("Take the picture").click();
  const png = readFileSync(await (await download).path());
  deepEqual([png.readUInt32BE(16), png.readUInt32BE(20)], [640, 360]);
  const night = await blocksOf(page, png);
  await page.getByRole("button", { name: "Back" }).click();
  await frames(page, 2);
  ok((await picture(page, "after-photo"))[2] > 2 * night[2]);
  deepEqual(await position(page), before);
});

test("a photo that the GPU loses says so, and leaving waits for the next", async (t) => {
  const page = await (await visitor(t)).play("?world=flat");
  for (const isFenced of [true, false]) {
    await page.evaluate((waits) => {
      const gl = document.querySelector("#view").getContext("webgl2");
      window.loser = gl.getExtension("WEBGL_lose_context");
      gl.fenceSync = (...given) => {
        delete gl.fenceSync;
        if (waits) queueMicrotask(() => window.loser.loseContext());
        else window.loser.loseContext();
        return gl.fenceSync(...given);
      };
    }, isFenced);
    await page.keyboard.press("F2");
    await page.waitForFunction(() =>
      document.querySelector("#view").getContext("webgl2").isContextLost(),
    );
    await frames(page, 3);
    await page.evaluate(() => window.loser.restoreContext());
    await page.getByText("the GPU was lost before the picture was ready").waitFor();
  }
  await page.keyboard.press("F2");
  await frames(page, 1);
  await Promise.all([page.waitForEvent("download"), page.locator("#leave").dispatchEvent("click")]);
  await page.getByRole("link", { name: /Flat/ }).first().waitFor();
  await page.waitForLoadState("networkidle");
});

test("a gamepad walks, and works the menu", async (t) => {
  const plugIn = () => {
    window.pad = {
      mapping: "standard",
      axes: [0, 0, 0, 0],
      buttons: Array.from({ length: 17 }, () => ({ pressed: false })),
    };
    navigator.getGamepads = () => [null, window.pad];
  };
  const page = await (await visitor(t, { before: [plugIn] })).play("?world=flat");
  const press = async (button) => {
    for (const pressed of [true, false]) {
      await page.evaluate(
        ([i, state]) => Object.assign(window.pad.buttons[i], state),
        [button, { pressed }],
      );
      await frames(page, 2);
    }
  };
  await run(page, "tp 0 0 0");
  await page.evaluate(() => window.pad.axes.fill(-1, 1, 2));
  await until(async () => Math.hypot(...(await position(page))) > 2);
  for (const button of [9, 13, 13, 0]) await press(button);
  await page.getByLabel("Command").waitFor();
});

const noExtensions = () => {
  const { getExtension } = WebGL2RenderingContext.prototype;
  WebGL2RenderingContext.prototype.getExtension = function (name) {
    return /multi_draw|clip_control|parallel|provoking/.test(name)
      ? null
      : getExtension.call(this, name);
  };
};

for (const [preset, quality, options] of [
  ["overworld", "standalone", {}],
  ["karst", "standalone", {}],
  ["dungeon", "desktop", {}],
  ["ice-cave", "standalone", { serviceWorkers: "block", before: [noExtensions] }],
]) {
  test(`${preset} has the program's voxels and picture, at ${quality} quality, with ${options.before ? "no" : ""} threads and extensions`, async (t) => {
    const settings = `vr_standalone = ${quality === "standalone"}\nvr_adaptive = false\ndepth_of_field = false\nview = 96\n`;
    const page = await (
      await visitor(t, { settings, viewport: { width: 320, height: 180 }, ...options })
    ).play(`?world=${preset}&seed=3`);
    equal(await page.evaluate(() => crossOriginIsolated), !options.before);
    const hash = "hash -40 -40 -40 39 39 39";
    deepEqual(await run(page, hash), natively([preset, "--seed", "3"], hash));
    await rejects(run(page, "hash 1"), /Fix: /);

    // The dungeon's first material is a torch, which would shine from the hand.
    await page.keyboard.press("Digit2");
    const file = join(scratch, `${preset}.png`);
    karst([
      "shot",
      preset,
      "--seed",
      "3",
      "--quality",
      quality,
      "--view",
      "96",
      "--size",
      "320x180",
      "-o",
      file,
    ]);
    const wanted = await blocksOf(page, readFileSync(file));
    const matches = async () => difference(await picture(page, preset), wanted) < 4;
    await until(matches);
    if (preset !== "overworld") return;

    await page.evaluate(() => {
      window.loser = document
        .querySelector("#view")
        .getContext("webgl2")
        .getExtension("WEBGL_lose_context");
      window.loser.loseContext();
    });
    await page.getByText("give the GPU back").waitFor();
    deepEqual(await run(page, "set 0 900 0 stone"), { changed: 1 });
    await page.evaluate(() => window.loser.restoreContext());
    await until(matches);
  });
}

test("messages are clear of each other and of the controls, in a window of any size", async (t) => {
  const page = await (await visitor(t)).play("?world=flat");
  await page.locator("#key-hint:not(:empty)").waitFor({ state: "attached" });
  for (const [width, height] of [
    [480, 270],
    [600, 270],
    [320, 480],
    [1280, 720],
  ]) {
    await page.setViewportSize({ width, height });
    await screenshot(page, `messages-${width}`);
    const { room, covered } = await page.evaluate(() => {
      const shown = [
        ...document.querySelectorAll("#messages p:not(:empty), #corner, #treasure, #belt > *"),
      ].filter((one) => one.checkVisibility());
      const meet = (...both) => {
        const [a, b] = both.map((one) => one.getBoundingClientRect());
        return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
      };
      return {
        room: document.querySelector("#messages").clientWidth,
        covered: shown.filter((a) => shown.some((b) => a !== b && meet(a, b))).map(({ id }) => id),
      };
    });
    deepEqual(covered, [], `at ${width} by ${height}`);
    ok(room > 240, `${room} px at ${width} by ${height}`);
  }
});
