// The noise and the meshers, on your own arrays. They share a worker, which starts on the first call.
import { Connection, sent } from "./connection.js";
import type { NoiseOptions, Pair, Surface, Triple } from "./types.js";

let shared: Connection | undefined;

function connection(): Connection {
  if (!shared?.isOpen) shared = new Connection();
  return shared;
}

/** What a recipe's `simplex(x / scale, z / scale)` gives for each voxel of a grid, on any machine. */
export async function noise(
  kind: "perlin" | "simplex" | "cellular",
  size: Pair | Triple,
  options: NoiseOptions = {},
): Promise<Float32Array> {
  return connection().call("noise", kind, size, sent(options));
}

/** The surface on which a volume has that level, 0 by default. Samples above it are inside. */
export function marchingCubes(
  volume: Float32Array,
  size: Triple,
  options: { level?: number; insideBelow?: boolean } = {},
): Promise<Surface> {
  return connection().call("marchingCubes", volume, size, options);
}

/** The visible faces of blocks, merged into rectangles, with each triangle's label. 0 is empty. */
export function meshBlocks(
  labels: Uint16Array,
  size: Triple,
): Promise<Surface & { labels: Uint16Array }> {
  return connection().call("meshBlocks", labels, size);
}
