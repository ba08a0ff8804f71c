import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { World } from "karst-voxel";

export const bytesOf = (path) => readFileSync(`${process.env.KARST_SOURCE}/${path}`);

/** The native program's answers. */
export function natively(words, commands) {
  const output = execFileSync(process.env.KARST, ["run", ...words], { input: commands.join("\n") });
  return String(output).trim().split("\n").map(JSON.parse);
}

/** It closes with the test. */
export async function opened(t, opening = World.open("flat")) {
  const world = await opening;
  t.after(() => world.close());
  return world;
}
