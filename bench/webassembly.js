// Times the npm package beside the Python package, which is held to one worker and SSE4.
// Usage: node bench/webassembly.js NPM_PACKAGE_FOLDER PYTHON
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const [folder, python] = process.argv.slice(2);
const { World } = await import(pathToFileURL(join(folder, "dist/index.js")));
const TARGET = 0.5;

/** Each has the same calls in both languages. */
const loading = (horizon) => ({
  async here(world, eye) {
    await world.addViewer(eye, { meshes: 128, horizon });
    for await (const _ of world.load());
  },
  there: `world.add_viewer(eye, meshes=128, horizon=${horizon})\nfor _ in world.load(): pass`,
});
const COUNT = "count 0 -64 0 415 95 415";
const works = {
  generate: { here: (world) => world.run(COUNT), there: `world.run("${COUNT}")` },
  read: {
    here: (world) => world.read([0, -64, 0, 415, 95, 415]),
    there: "world.read((0, -64, 0), (415, 95, 415))",
  },
  meshes: loading(0),
  horizon: loading(2048),
};

function secondsNatively(calls, eye) {
  const script = [
    "import karst, time",
    'world = karst.World("overworld", seed=1, threads=1)',
    `eye, start = (${eye}), time.perf_counter()`,
    calls,
    "print(time.perf_counter() - start)",
  ];
  const env = { ...process.env, KARST_SIMD: "sse4" };
  return Number(execFileSync(python, ["-c", script.join("\n")], { env }));
}

const open = () => World.open("overworld", { seed: 1 });

async function secondsIn(world, calls, eye) {
  const start = performance.now();
  await calls(world, eye);
  return (performance.now() - start) / 1000;
}

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
const { body } = await open().then((world) => world.spawn().finally(() => world.close()));
for (const [work, { here, there }] of Object.entries(works)) {
  const [cold, warm, native] = [[], [], []];
  while (native.length < 5) {
    // V8 optimises code as it runs, and keeps the result while any world is open.
    const first = await open();
    cold.push(await secondsIn(first, here, body.feet));
    const second = await open();
    warm.push(await secondsIn(second, here, body.feet));
    for (const world of [first, second]) world.close();
    native.push(secondsNatively(there, body.feet));
  }
  const [cold_s, warm_s, native_s] = [cold, warm, native].map(median);
  const [cold_ratio, warm_ratio] = [native_s / cold_s, native_s / warm_s];
  console.log(
    JSON.stringify({ work, cold_s, warm_s, native_s, cold_ratio, warm_ratio, target: TARGET }),
  );
}
