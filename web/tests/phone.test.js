import { deepEqual, equal, match, ok } from "node:assert/strict";
import { test } from "node:test";
import { frames, position, run, screenshot, until, visitor } from "./support.js";

/** The names of the controls in view that are under 44 px either way, off the screen, or over another. */
const clumsyControls = (page) =>
  page.evaluate(() => {
    const within = document.querySelector("dialog[open]") ?? document;
    const controls = [
      ...within.querySelectorAll("button, input:not([type=checkbox]), select, summary, a, #stick"),
    ].filter((one) => one.checkVisibility());
    const boxes = controls.map((one) =>
      (one.closest("#hotbar, #groups, #materials") ?? one).getBoundingClientRect(),
    );
    const overlap = (a, b) =>
      a.x !== b.x &&
      a.left < b.right - 1 &&
      b.left < a.right - 1 &&
      a.top < b.bottom - 1 &&
      b.top < a.bottom - 1;
    const isClumsy = (box) =>
      box.width < 44 ||
      box.height < 44 ||
      box.left < 0 ||
      box.right > innerWidth ||
      boxes.some((other) => overlap(box, other));
    return controls.filter((_, i) => isClumsy(boxes[i])).map((one) => one.outerHTML.slice(0, 80));
  });

for (const [way, width, height] of [
  ["upright", 360, 640],
  ["sideways", 640, 320],
]) {
  test(`two thumbs play on a phone held ${way}`, async (t) => {
    const user = await visitor(t, { viewport: { width, height }, isMobile: true, hasTouch: true });
    const home = await user.open();
    await home.getByRole("link", { name: /Flat/ }).waitFor();
    await screenshot(home, `home-${way}`);
    deepEqual(await clumsyControls(home), []);
    await home.close();

    const page = await user.play("?world=flat");
    deepEqual(await clumsyControls(page), []);
    ok(await page.getByText("Click to look around").isHidden());
    const screen = await user.context.newCDPSession(page);
    const touch = (type, ...points) =>
      screen.send("Input.dispatchTouchEvent", {
        type,
        touchPoints: points.map(([x, y], id) => ({ x, y, id })),
      });
    const [left, right] = [
      [70, height - 140],
      [width - 170, 90],
    ];

    await run(page, "tp 0.5 0 0.5");
    await touch("touchStart", left, right);
    await touch("touchMove", [left[0], left[1] - 50], [right[0], right[1] + 130]);
    await until(async () => Math.hypot(...(await position(page))) > 2);
    await touch("touchEnd");
    await until(async () => {
      const before = await position(page);
      await frames(page, 3);
      return `${await position(page)}` === `${before}`;
    });

    const count = (y) => run(page, `count -30 ${y} -30 30 ${y} 30`);
    await Promise.all([touch("touchStart", right), touch("touchEnd")]);
    await until(async () => (await count(0)).air === 61 * 61 - 1);
    await screenshot(page, `phone-${way}`);
    await touch("touchStart", right);
    await until(async () => (await count(-1)).air > 0);
    await touch("touchEnd");
    equal((await count(0)).air, 61 * 61);

    await page.getByRole("button", { name: "Fly" }).tap();
    await page.locator("#fly[aria-pressed=true]").waitFor();
    await page.getByRole("button", { name: "All materials and tools" }).tap();
    await page.getByRole("button", { name: "dig", exact: true }).tap();
    await page.locator("#brush-now", { hasText: "dig: sphere" }).waitFor();
    await screenshot(page, `palette-${way}`);
    deepEqual(await clumsyControls(page), []);
    await page.getByRole("button", { name: "Done" }).tap();
    await page.getByRole("button", { name: "Menu" }).tap();
    await screenshot(page, `menu-${way}`);
    deepEqual(await clumsyControls(page), []);
    await page.getByRole("button", { name: "Console" }).tap();
    equal(await page.evaluate(() => document.activeElement.id), "command");
    deepEqual(await page.evaluate(() => [visualViewport.scale, scrollX, scrollY]), [1, 0, 0]);
  });
}

/** An upright phone on the lawn, with a thumb on the side that looks. */
async function oneThumb(t) {
  const viewport = { width: 360, height: 640 };
  const user = await visitor(t, { viewport, isMobile: true, hasTouch: true });
  const page = await user.play("?world=flat");
  const screen = await user.context.newCDPSession(page);
  const touch = (type, y) =>
    screen.send("Input.dispatchTouchEvent", { type, touchPoints: y ? [{ x: 250, y }] : [] });
  return { page, touch };
}

test("a tap during a slow frame builds, and does not dig", async (t) => {
  const { page, touch } = await oneThumb(t);
  await run(page, "tp 0.5 0 0.5");
  await touch("touchStart", 130);
  await touch("touchMove", 250);
  await touch("touchEnd");
  await frames(page, 3);
  await page.evaluate(() =>
    addEventListener("pointerdown", () => {
      for (const end = performance.now() + 700; performance.now() < end; );
    }),
  );
  await Promise.all([touch("touchStart", 200), touch("touchEnd")]);
  const air = async (y) => (await run(page, `count -9 ${y} -9 9 ${y} 9`)).air;
  await until(async () => (await air(0)) === 19 * 19 - 1);
  equal(await air(-1), undefined);
});

test("a thumb builds a cottage, copies it, and finds it again", async (t) => {
  const { page, touch } = await oneThumb(t);
  const press = (name) => page.getByRole("button", { name, exact: true }).tap();
  const take = async (tool, material) => {
    await press("All materials and tools");
    await press(tool);
    if (!material) return press("Done");
    await page.getByLabel("Search the materials").fill(material);
    await page.locator("#materials").getByRole("button", { name: material, exact: true }).tap();
  };
  // The player looks straight down.
  const tapAt = async (...places) => {
    for (const [x, z, y = 9] of places) {
      await run(page, `tp ${x + 0.5} ${y} ${z + 0.5}`);
      await frames(page, 3);
      await Promise.all([touch("touchStart", 200), touch("touchEnd")]);
      await frames(page, 6);
    }
  };
  const has = (material, count, box = "-1 0 -1 8 9 8") =>
    until(async () => (await run(page, `count ${box}`))[material] === count, 20);

  await press("Fly");
  for (let drags = 0; drags < 2; drags++) {
    await touch("touchStart", 130);
    await touch("touchMove", 400);
    await touch("touchEnd");
  }
  await take("blocks", "oak door");
  await tapAt([3, 4, 2]);
  await has("oak_door", 2);
  await take("wall", "timber frame");
  await press("Lower");
  await tapAt([0, 0], [6, 0], [0, 1], [0, 4], [6, 1], [6, 4], [1, 4], [2, 4], [4, 4], [5, 4]);
  await until(async () => (await run(page, "get 5 1 4")).material === "timber_frame");
  await take("line", "glass pane");
  await tapAt([0, 1], [0, 3]);
  await has("glass_pane", 3);
  await take("line", "thatch stairs");
  await tapAt([0, 4], [6, 4]);
  await has("thatch_stairs", 7);

  await take("select");
  await tapAt([0, 4], [7, -1]);
  await screenshot(page, "selection");
  deepEqual(await clumsyControls(page), []);
  await press("Copy");
  await press("Turn");
  await tapAt([20, 20]);
  await has("thatch_stairs", 7, "10 0 10 30 9 30");
  equal((await run(page, "count 10 0 10 30 9 30")).oak_door, 2);

  await press("Map");
  await page.locator("#map-picture[aria-busy=false]").waitFor();
  await page.getByLabel("A name for this place").fill("<b>Porch");
  await press("Mark");
  await page.getByRole("button", { name: "Go to <b>Porch" }).waitFor();
  await screenshot(page, "map");
  deepEqual(await clumsyControls(page), []);
  await run(page, "tp 90 9 90");
  await press("Go to <b>Porch");
  await until(async () => (await position(page))[0] === 20.5);
});

test("a phone starts at standalone quality, and lowers its resolution when frames are late", async (t) => {
  const user = await visitor(t, {
    settings: null,
    viewport: { width: 360, height: 640 },
    isMobile: true,
    hasTouch: true,
  });
  const page = await user.play("?bench=120");
  const report = await page.locator("#notice[open] #notice-text").innerText();
  match(report, /"quality": "standalone"/);
  const { least_scale, most_draws, most_triangles, frame_ms } = JSON.parse(report);
  ok(frame_ms.median < 24 || least_scale < 1, report);
  ok(most_draws < 75 && most_triangles > 50_000, report);
});
