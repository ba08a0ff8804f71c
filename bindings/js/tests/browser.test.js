// Plays the example in Chromium, from servers that set no special headers.
import { deepEqual, equal, ok } from "node:assert/strict";
import { after, test } from "node:test";
import { chromium } from "playwright-core";
import { build, createServer, preview } from "vite";

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM,
  args: [
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
    "--disable-background-networking",
  ],
});
after(() => browser.close());
const config = {
  base: "/under/a/path/",
  logLevel: "error",
  server: { host: "127.0.0.1", port: 0 },
  preview: { host: "127.0.0.1", port: 0 },
};

async function visit(t, server, query) {
  const page = await browser.newPage({ viewport: { width: 320, height: 180 } });
  const [url] = server.resolvedUrls.local;
  const faults = [];
  page.on("pageerror", (error) => faults.push(`${error}`));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("request", (request) => request.url().startsWith(url) || faults.push(request.url()));
  t.after(async () => {
    await page.close();
    await server.close();
    deepEqual(faults, []);
  });
  await page.goto(url + query);
  return page;
}

/** Once all has loaded, a function that gives the red, green and blue at parts of the way across and down. */
async function picture(page) {
  await page.waitForFunction(() => document.title !== "Loading", null, { timeout: 0 });
  const pixels = await page.evaluate(async () => {
    // The example's loop began first, so it draws earlier in each frame. Its picture lasts until that ends.
    for (let still = 0; still < 4; still = document.title === "Loading" ? 0 : still + 1)
      await new Promise(requestAnimationFrame);
    const small = new OffscreenCanvas(32, 18).getContext("2d");
    small.drawImage(document.querySelector("canvas"), 0, 0, 32, 18);
    return [...small.getImageData(0, 0, 32, 18).data];
  });
  return (across, down) =>
    pixels.slice(4 * (32 * Math.floor(18 * down) + Math.floor(32 * across))).slice(0, 3);
}

test("a built page draws a lawn under a sky, and digs it", { timeout: 180_000 }, async (t) => {
  await build(config);
  const page = await visit(t, await preview(config), "?world=flat");
  equal(await page.evaluate(() => crossOriginIsolated), false);
  const before = await picture(page);
  const [sky, far, lawn] = [before(0.5, 0.05), before(0.5, 0.46), before(0.5, 0.8)];
  ok(
    sky[2] > sky[0] + 60 && far[1] > far[2] + 20 && lawn[1] > lawn[0] + 15,
    `${sky}; ${far}; ${lawn}`,
  );
  await page.mouse.dblclick(160, 144);
  for (let hole = lawn; hole[1] > hole[0] + 8; ) hole = (await picture(page))(0.5, 0.8);
});

test("the development server draws smooth rock", { timeout: 180_000 }, async (t) => {
  const page = await visit(t, await (await createServer(config)).listen(), "?world=ice-cave");
  const at = await picture(page);
  const greens = [0.1, 0.3, 0.5, 0.7, 0.9].map((down) => at(0.4, down)[1]);
  ok(at(0.5, 0.9)[2] > at(0.5, 0.9)[0] + 20 && new Set(greens).size > 3, `${greens}`);
});
