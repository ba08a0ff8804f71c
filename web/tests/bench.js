// The page's targets in Chromium, drawing aside. Usage: KARST_BUILD=build node web/tests/bench.js [METRES [PRESET]]
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { host } from "./hosting.js";
import { emulator } from "./quest.js";
import {
  playable as canPlay,
  drawNothing,
  karst,
  natively,
  STANDALONE,
  scratch,
  visitor,
} from "./support.js";

const [metres = "", preset = "overworld"] = process.argv.slice(2);

const secondsToPlay = (page) =>
  page.evaluate(
    () => Math.round(performance.measure("start", "downloaded", "playable").duration) / 1000,
  );

/** Of frames, by their thread's own clock, which stops while the emulated GPU has the core. */
function cpuMillisecondsIn({ traceEvents }) {
  const marks = traceEvents.filter(({ name }) => name === "TimeStamp").sort((a, b) => a.ts - b.ts);
  const times = marks
    .flatMap((mark, i) =>
      i > 0 && mark.args.data.message === "frame ends" ? (mark.tts - marks[i - 1].tts) / 1000 : [],
    )
    .sort((a, b) => a - b);
  return { median: times[times.length >> 1], p99: times[Math.floor(0.99 * (times.length - 1))] };
}

test("link", async (t) => {
  const world = join(scratch, "edited.karst");
  karst(["new", world, "--recipe", "ice-cave"]);
  const [x, y, z] = natively([world], "where").position;
  let seed = 1;
  const between = (low, high) => {
    seed = (seed * 48271) % 2147483647;
    return low + ((high - low) * seed) / 2147483647;
  };
  const sphere = () =>
    `sphere ${x + between(-160, 160)} ${y + between(-24, 8)} ${z + between(-160, 160)} ${between(1.5, 5)} ${between(0, 1) < 0.7 ? "air" : "brick"}\n`;
  let edited = 0;
  while (edited < 1e6) {
    for (const line of karst(["run", world], Array.from({ length: 500 }, sphere).join(""))
      .trim()
      .split("\n"))
      edited += JSON.parse(line).changed;
  }
  const seconds = [];
  while (seconds.length < 4) {
    const server = await host(
      t,
      world,
      "--listen",
      "0.0.0.0:0",
      "--address",
      "127.0.0.1",
      "--backups",
      "0",
    );
    const user = await visitor(t, {
      host: server.link,
      ignoreHTTPSErrors: true,
      settings: STANDALONE,
      before: [drawNothing],
      viewport: { width: 320, height: 180 },
    });
    const page = await user.open(server.link);
    await page.getByRole("button", { name: "Join" }).click();
    await canPlay(page);
    seconds.push(
      await page.evaluate(
        () => Math.round(performance.getEntriesByName("playable")[0].startTime) / 1000,
      ),
    );
    await page.close();
    await server.stop();
  }
  console.log(
    JSON.stringify({
      name: "link",
      edited_voxels: edited,
      first_s: seconds[0],
      later_s: seconds.slice(1),
    }),
  );
});

for (const way of ["threads", "slices", "headset"]) {
  test(way, async (t) => {
    const newUser = () =>
      visitor(t, {
        settings: STANDALONE,
        serviceWorkers: way === "slices" ? "block" : "allow",
        before: way === "headset" ? [drawNothing, emulator(false)] : [drawNothing],
        viewport: { width: 320, height: 180 },
      });
    // The emulated GPU compiles shaders on these cores too, but only for the browser's first user.
    const earlier = await (await newUser()).play(`?world=${preset}`);
    const withCompiling = await secondsToPlay(earlier);
    await earlier.close();
    const user = await newUser();
    const first = await user.play(`?world=${preset}`);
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

    const takeOff = async () => {
      const page = await user.open(`?bench=${metres}&world=${preset}`);
      await (way === "headset"
        ? page.getByRole("button", { name: "In VR" }).click()
        : canPlay(page));
      return page;
    };
    const reportOf = (page) => page.getByText("main_thread_ms").innerText({ timeout: 0 });
    const timed = await takeOff();
    const report = JSON.parse(await reportOf(timed));
    await timed.close();
    // A second flight, as tracing takes time of its own.
    const [traced, browser] = [await takeOff(), user.context.browser()];
    await browser.startTracing(traced, { categories: ["devtools.timeline"] });
    await reportOf(traced);
    const cpu = cpuMillisecondsIn(JSON.parse(await browser.stopTracing()));
    console.log(
      JSON.stringify({
        compressed_mb: bytes / 1e6,
        playable_s: playable,
        first_playable_s: withCompiling,
        ...report,
        main_thread_cpu_ms: cpu,
      }),
    );
  });
}
