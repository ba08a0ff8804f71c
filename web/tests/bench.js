// The page's targets in Chromium, drawing aside. Usage: KARST_BUILD=build node web/tests/bench.js [METRES]
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { emulator } from "./quest.js";
import { visitor } from "./support.js";

/** An emulated GPU would take both cores, so every call is made but those that fill pixels. */
function drawNothing() {
  const gl = WebGL2RenderingContext.prototype;
  for (const name of [
    "drawArrays",
    "drawArraysInstanced",
    "drawElements",
    "clear",
    "blitFramebuffer",
  ])
    gl[name] = () => {};
  const { getExtension } = gl;
  gl.getExtension = function (name) {
    return name === "WEBGL_multi_draw"
      ? getExtension.call(this, name) && { multiDrawElementsWEBGL() {} }
      : getExtension.call(this, name);
  };
}

const secondsToPlay = (page) =>
  page.evaluate(
    () => Math.round(performance.measure("start", "downloaded", "playable").duration) / 1000,
  );

for (const way of ["threads", "slices", "headset"]) {
  test(way, async (t) => {
    const newUser = () =>
      visitor(t, {
        settings: "vr_standalone = true\nvr_adaptive = false\nmemory = 192\n",
        serviceWorkers: way === "slices" ? "block" : "allow",
        before: way === "headset" ? [drawNothing, emulator(false)] : [drawNothing],
        viewport: { width: 320, height: 180 },
      });
    // The emulated GPU compiles shaders on these cores too, but only for the browser's first user.
    const earlier = await (await newUser()).play("?world=overworld");
    const withCompiling = await secondsToPlay(earlier);
    await earlier.close();
    const user = await newUser();
    const first = await user.play("?world=overworld");
    const playable = await secondsToPlay(first);
    const needed = await first.evaluate(() =>
      performance.getEntriesByType("resource").map(({ name }) => name),
    );
    // The page is fetched twice on a first visit. What the host may compress counts as compressed.
    const bytes = user.sent
      .filter(
        ({ name }) =>
          /index|service/.test(name) || needed.some((address) => address.endsWith(name)),
      )
      .reduce((sum, one) => sum + Math.min(one.bytes.length, gzipSync(one.bytes).length), 0);
    await first.close();

    const page = await user.open(`?bench=${process.argv[2] ?? ""}`);
    if (way === "headset") await page.getByRole("button", { name: "In VR" }).click();
    const report = JSON.parse(await page.getByText("main_thread_ms").innerText({ timeout: 0 }));
    console.log(
      JSON.stringify({
        compressed_mb: bytes / 1e6,
        playable_s: playable,
        first_playable_s: withCompiling,
        ...report,
      }),
    );
  });
}
