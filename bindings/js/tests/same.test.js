// WebAssembly gives what native builds do, to the bit.
import { deepEqual, equal, notEqual } from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import { noise, World } from "karst-voxel";
import { bytesOf, natively, opened } from "./support.js";

const HASH = "hash -40 -70 -40 40 110 40";
const answersOf = (world, commands) => Promise.all(commands.map((line) => world.run(line)));

const PRESETS = "karst alpine canyon overworld hills flat dungeon ice-cave sea-cave".split(" ");

for (const preset of PRESETS) {
  test(`${preset} has the native voxels, light and physics`, async (t) => {
    const commands = [
      HASH,
      "hash 999999970 -70 -1000000040 1000000040 110 -999999970",
      "where",
      "treasure",
      "walk 1 0.3 4 jump",
      "blast 0 0 0 9",
      "light 0 0 0",
      "tick 2",
      "surface 77 -900",
      HASH,
    ];
    const world = await opened(t, World.open(preset, { seed: 2n ** 64n - 5n }));
    deepEqual(await answersOf(world, commands), natively([preset, "--seed", "-5"], commands));
  });
}

for (const name of ["0.1/overworld", "0.1/saved", "0.1-files/imports"]) {
  test(`the released world ${name} gives its answers`, async (t) => {
    const lines = (extension) =>
      String(bytesOf(`tests/release/${name}.${extension}`))
        .split("\n")
        .filter((line) => /^[^#]/.test(line));
    const world = await opened(t, World.fromFile(bytesOf(`tests/release/${name}.karst`)));
    deepEqual(await answersOf(world, lines("txt")), lines("answers").map(JSON.parse));
  });
}

test("a file made here opens natively, with its edits, hour and running water", async (t) => {
  const files = { "knoll.asc": bytesOf("tests/release/0.1/knoll.asc") };
  const world = await opened(
    t,
    World.fromText(String(bytesOf("tests/release/0.1/recipe.toml")), { files }),
  );
  notEqual(await world.paste("model.vox", bytesOf("tests/release/0.1/model.vox"), [8, 24, 8]), 0);
  await answersOf(world, ["set 3 31 3 water", "tick 0.6", "time 18.3"]);
  const file = await world.toFile();
  writeFileSync("made.karst", file);
  const commands = [HASH, "time", "tick 5", HASH];
  const answers = await answersOf(world, commands);
  deepEqual(natively(["made.karst"], commands), answers);
  deepEqual(await answersOf(await opened(t, World.fromFile(file)), commands), answers);
});

for (const kind of ["perlin", "simplex", "cellular"]) {
  test(`a grid of ${kind} noise is a native recipe's`, async () => {
    writeFileSync(
      "n.toml",
      `seed = 7\nmaterials.a = {}\nterrain = {density = "f + v - y", material = "a"}\n[fields]\nf = "${kind}(x / 9, z / 9, octaves = 2)"\nv = "${kind}(x / 9, y / 9, z / 9, octaves = 2)"`,
    );
    const [flat, deep] = natively(["n.toml"], ["field f 4 0 -3", "field v 4 8 -3"]);
    const options = { scale: 9, seed: 7, octaves: 2 };
    equal((await noise(kind, [40, 33], { ...options, origin: [1, -5] }))[2 * 40 + 3], flat.value);
    equal(
      (await noise(kind, [40, 9, 33], { ...options, origin: [1, 2, -5] }))[(6 * 33 + 2) * 40 + 3],
      deep.value,
    );
  });
}
