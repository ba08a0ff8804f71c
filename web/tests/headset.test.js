// Meta's emulator stands in for a Quest.
import { deepEqual, equal, ok } from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { Controllers } from "./hands.js";
import { emulator, questMultiview } from "./quest.js";
import { difference, frames, hueAt, picture, position, run, until, visitor } from "./support.js";

async function inVr(t, before) {
  const page = await (await visitor(t, { before, viewport: { width: 640, height: 320 } })).play(
    "?world=flat",
  );
  await run(page, "tp 0.5 0 0.5");
  await page.getByRole("button", { name: "Enter VR" }).click();
  await until(() => page.evaluate(() => !!window.quest.activeSession));
  await frames(page, 10);
  return page;
}

const button = (page, hand, name, value) =>
  page.evaluate(
    ([side, id, to]) => window.quest.controllers[side].updateButtonValue(id, to),
    [hand, name, value],
  );
const stick = (page, hand, x, y) =>
  page.evaluate(
    ([side, ...tilt]) => window.quest.controllers[side].updateAxes("thumbstick", ...tilt),
    [hand, x, y],
  );

/** Each must see a red post ahead, and ground beside it. */
async function checkEyes(page, name) {
  await run(page, "fill 0 0 -3 0 5 -3 brick");
  await run(page, "stain 0.5 3 -2.5 2 #ff0000");
  await until(async () => {
    const view = await picture(page, name);
    return [0.25, 0.75].every(
      (eye) => hueAt(view, eye, 0.35) === "r" && hueAt(view, eye + 0.12, 0.9) === "g",
    );
  });
}

test("a Quest walks, digs, pauses when it is taken off, and returns to the page", async (t) => {
  const page = await inVr(t, [emulator(false)]);
  await checkEyes(page, "vr");
  deepEqual(
    await page.evaluate(() => [
      window.quest.activeSession.frameRate,
      window.quest.activeSession.renderState.baseLayer.fixedFoveation,
    ]),
    [72, 0.7],
  );

  await page.evaluate(() => window.quest.controllers.right.quaternion.set(-0.5, 0, 0, 0.866));
  await button(page, "right", "trigger", 1);
  await until(async () => (await run(page, "count -9 -1 -9 9 -1 9")).air > 0);
  await button(page, "right", "trigger", 0);
  await stick(page, "left", 0, 1);
  await until(async () => (await position(page))[2] > 2);

  await page.evaluate(() => window.quest.updateVisibilityState("visible-blurred"));
  await frames(page, 3);
  const before = await position(page);
  await sleep(500);
  deepEqual(await position(page), before);
  await stick(page, "left", 0, 0);
  await page.evaluate(() => window.quest.updateVisibilityState("visible"));
  await frames(page, 3);

  await button(page, "left", "y-button", 1);
  await until(async () => hueAt(await picture(page, "vr-menu"), 0.19, 0.62) === "-");
  await page.evaluate(() => window.quest.activeSession.end());
  await page.getByRole("button", { name: "Resume" }).click();
  equal(hueAt(await picture(page, "after-vr"), 0.9, 0.9), "g");
});

test("both eyes are drawn at once where there is multiview", async (t) => {
  const page = await inVr(t, [questMultiview, emulator(true)]);
  await checkEyes(page, "vr-multiview");
  ok(await page.evaluate(() => window.usedMultiview));
  const together = await picture(page, "vr-multiview");
  await page.close();
  const plain = await inVr(t, [emulator(false)]);
  await checkEyes(plain, "vr");
  const apart = difference(together, await picture(plain, "vr"));
  ok(apart < 4, `they differ by ${apart}`);
});

test("a copy is grabbed, carried, twisted and pasted by hand", async (t) => {
  const hands = await Controllers.open(t);
  const { page } = hands;
  // A wall along x, with a post on its eastern end.
  for (const line of ["fill 4 0 -9 8 0 -9 brick", "fill 8 1 -9 8 2 -9 log", "copy 4 0 -9 8 2 -9"])
    await run(page, line);
  await hands.stand([0.5, 0, 0.5], [0, -14]);
  await hands.takeTool("paste");
  await hands.turnTo([0, -14]);
  await hands.hold("trigger", 1);
  await hands.photograph("copy-grabbed");
  // Level, and rolled 40 degrees clockwise.
  const half = (-20 * Math.PI) / 180;
  await hands.pose("right", [0, 1.4, 0], [0, 0, Math.sin(half), Math.cos(half)]);
  await frames(page, 2);
  await hands.hold("trigger", 0);
  await hands.photograph("copy-twisted");
  await hands.place();

  // It hangs in the air, a quarter turn clockwise from above, so the post is at its southern end.
  await hands.see([0, 3, -5], "log");
  deepEqual(await run(page, "count 0 1 -9 0 1 -5"), { brick: 5 });
  deepEqual(await run(page, "count -3 0 -12 3 5 -1"), { air: 497, brick: 5, log: 2 });
});
