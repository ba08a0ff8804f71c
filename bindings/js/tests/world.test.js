import { deepEqual, equal, match, ok, rejects } from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { KEEP, marchingCubes, meshBlocks, noise, World } from "karst-voxel";
import { bytesOf, opened } from "./support.js";

/** That a closed mesh holds. */
function volumeOf({ positions, indices }) {
  let sum = 0;
  for (let i = 0; i < indices.length; i += 3) {
    const [a, b, c] = [...indices.subarray(i, i + 3)].map((v) => positions.subarray(3 * v));
    for (let k = 0; k < 3; ++k)
      sum += a[k] * (b[(k + 1) % 3] * c[(k + 2) % 3] - b[(k + 2) % 3] * c[(k + 1) % 3]);
  }
  return sum / 6;
}

async function loaded(world) {
  const all = { meshes: [], horizon: [], colliders: [], plantings: [] };
  for await (const polled of world.load()) for (const kind in all) all[kind].push(...polled[kind]);
  return all;
}

test("what is written is read back, and undone as a stroke", async (t) => {
  const world = await opened(t);
  const brick = (await world.materials()).findIndex(({ name }) => name === "brick");
  const box = [0, 9, 0, 1, 10, 1];
  await world.beginStroke();
  equal(await world.write(box, new Uint16Array([0, brick, KEEP, 0, 0, 0, brick, 0])), 2);
  equal(
    await world.brush({ tool: "stain", centre: [1.5, 9.5, 0.5], radius: 1, color: [1, 2, 3] }),
    1,
  );
  await world.endStroke();
  equal((await world.run("get 0 10 1")).material, "brick");
  deepEqual([...(await world.read(box))], [0, brick, 0, 0, 0, 0, brick, 0]);
  deepEqual([...(await world.stains(box)).subarray(4, 8)], [1, 2, 3, 255]);
  deepEqual([...(await world.light([5, 9, 5, 5, 9, 5]))], [0, 0, 0, 31]);
  await world.undo();
  ok((await world.read(box)).every((material) => material === 0));
});

test("viewers stream, and an edit comes as a change", async (t) => {
  const world = await opened(t);
  const viewer = await world.addViewer([0, 2, 0], { meshes: 64, horizon: 256, colliders: 32 });
  const ground = [0, -1, 0, 0, -1, 0];
  equal(await world.isReady(ground, "colliders"), false);
  const first = await loaded(world);
  equal(await world.isReady(ground, "colliders"), true);
  ok(first.horizon.some((node) => node.kind === "came" && node.indices.length > 0));
  ok(first.colliders.some((one) => one.materials.length > 0));
  await world.fill([9, 9, 9, 11, 10, 9], "brick");
  const built = await loaded(world);
  equal(volumeOf(built.meshes.find(({ chunk }) => `${chunk}` === "0,0,0").geometry), 6);
  equal(volumeOf(built.colliders.find(({ chunk }) => `${chunk}` === "0,0,0")), 6);
  await viewer.remove();
  const gone = (await loaded(world)).meshes;
  ok(gone.length > 0 && gone.every(({ kind }) => kind === "went"));
});

test("instances stand on the ground that columns give", async (t) => {
  const world = await opened(
    t,
    World.fromText(
      `extends = "flat"\n[[scatter]]\nname = "fir"\nshape = "standing"\nspacing = 8\nvoxels = false`,
    ),
  );
  await world.addViewer([0, 2, 0], { instances: 32 });
  const [{ position, scatter }] = (await loaded(world)).plantings.flatMap((one) => one.instances);
  equal(scatter, "fir");
  equal((await world.columns([position[0], position[2]], [1, 1])).heights[0], position[1]);
});

test("bodies, rays and sweeps meet the ground", async (t) => {
  const world = await opened(t);
  const body = await world.move({ feet: [0, 5, 0] }, [1, 0], 2);
  ok(body.grounded && body.feet[0] > 8 && Math.abs(body.feet[1]) < 1e-3);
  equal((await world.ray([0.5, 5, 0.5], [0, -1, 0])).distance, 5);
  equal((await world.sweep([0, 5, 0], [2, 2, 2], [0, -9, 0])).distance, 4);
  equal(await world.ray([0, 5, 0], [0, 1, 0]), null);
});

test("copies stay alike through bytes", async (t) => {
  const [host, guest, late] = await Promise.all(
    [0, 1, 2].map(() => opened(t, World.open("ice-cave", { recordEdits: true }))),
  );
  ok((await host.brush({ tool: "blast", centre: [0, 0, 0], radius: 6 })) > 0);
  for (const edits of await host.takeEdits()) await guest.applyEdits(edits);
  await late.loadSnapshot(await host.snapshot());
  for (const copy of [guest, late])
    deepEqual(
      await copy.densities([-9, -9, -9, 9, 9, 9]),
      await host.densities([-9, -9, -9, 9, 9, 9]),
    );
});

test("files go in and come out", async (t) => {
  const world = await opened(
    t,
    World.import("knoll.asc", bytesOf("tests/release/0.1/knoll.asc"), { onWarning() {} }),
  );
  const box = [-9, -9, -9, 9, 30, 9];
  match(
    Object.keys(await world.export("part.obj", box))
      .sort()
      .join(),
    /part\.mtl,part\.obj,.*\/.*\.png/,
  );
  const files = await world.export("part.glb", box);
  deepEqual(Object.keys(files), ["part.glb"]);
  equal(new TextDecoder().decode(files["part.glb"].subarray(0, 4)), "glTF");
  equal((await world.map(box)).pixels.length, 19 * 19 * 4);
});

test("the meshers close round what is inside, with x fastest and y slowest", async () => {
  const ball = Float32Array.from(
    { length: 24 ** 3 },
    (_, i) =>
      9 - Math.hypot((i % 24) - 12, (Math.floor(i / 24) % 24) - 12, Math.floor(i / 576) - 12),
  );
  ok(Math.abs(volumeOf(await marchingCubes(ball, [24, 24, 24])) / (972 * Math.PI) - 1) < 0.02);
  const blocks = await meshBlocks(
    Uint16Array.from({ length: 24 }, (_, i) => (i === 23 ? 900 : 0)),
    [2, 3, 4],
  );
  deepEqual([...new Set(blocks.labels)], [900]);
  deepEqual(
    [0, 1, 2].map((axis) => Math.max(...blocks.positions.filter((_, i) => i % 3 === axis))),
    [2, 3, 4],
  );
});

test("mistakes are refused with their cause, and the world goes on", async (t) => {
  const world = await opened(t);
  for (const [call, message] of [
    [() => World.open("overwold"), /overworld/],
    [() => World.open("flat", { seed: 0.5 }), /`seed`/],
    [() => World.fromText("seed = 1\n[terain]"), /:2:/],
    [() => World.fromFile(new Uint8Array(9999).fill(7)), /world/],
    [() => World.fromFile(new ArrayBuffer(9)), /Uint8Array/],
    [() => world.fill([0, 0, 0, 1, 1, 1], "brik"), /brick/],
    [() => world.fill([0, 0, 0, 1, 1], "air"), /6 numbers/],
    [() => world.fill([0, 0, 0, 1, 1, 2 ** 32], "air"), /whole number/],
    [() => world.sphere([0, NaN, 0], 1, "air"), /centre/],
    [() => world.brush({ tool: "add", centre: [0, 0, 0], radius: 2 }), /material/],
    [() => world.read([0, 0, 0, 9999, 9999, 9999]), /limit/],
    [() => world.write([0, 0, 0, 0, 0, 0], [1]), /Uint16Array/],
    [() => world.paste("../a.vox", new Uint8Array(9), [0, 0, 0]), /name/],
    [() => world.applyEdits(new Uint8Array(99)), /not edits/],
    [() => marchingCubes(new Float32Array(7), [2, 2, 2]), /each sample/],
    [() => noise("worley", [4, 4]), /cellular/],
  ])
    await rejects(call, { name: "KarstError", code: "bad-input", message, remedy: /\w/ });
  equal((await world.run("get 0 -1 0")).material, "grass");
  const waiting = world.run("where");
  world.close();
  for (const call of [waiting, world.undo()]) await rejects(call, /closed/);
});

test("warnings are passed on", async (t) => {
  const warnings = [];
  await opened(
    t,
    World.fromText('extends = "hills"\nfields.heihgt = 3', {
      onWarning: (text) => warnings.push(text),
    }),
  );
  match(warnings.join(), /heihgt/);
});

test("a world that is left open does not keep Node running", () => {
  const script =
    'import { World } from "karst-voxel"; console.log(await (await World.open("flat")).undo())';
  equal(
    String(execFileSync("node", ["--input-type=module", "-e", script], { timeout: 30000 })),
    "0\n",
  );
});

test("the manual's program runs", async () => {
  const [, code] = String(bytesOf("docs/javascript.md")).match(/```js\n(.*?)```/s);
  match(String(execFileSync("node", ["--input-type=module", "-e", code])), /\d{4,} triangles/);
});
