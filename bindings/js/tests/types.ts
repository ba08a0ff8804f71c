// Only type-checked, as a user's project sees the package.
import { World } from "karst-voxel";
import { Terrain } from "karst-voxel/three";

const world = await World.open("flat", { seed: 7 });
export const sizes: number[] = (await world.poll()).horizon.map((node) =>
  node.kind === "went" ? 0 : node.indices.length,
);
export const isLoaded: boolean = (await Terrain.create(world, { horizon: 512 })).loaded;
// @ts-expect-error: that tool needs a material.
world.brush({ tool: "add", centre: [0, 0, 0], radius: 2 });
