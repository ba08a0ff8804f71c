export { KarstError } from "./error.js";
export { marchingCubes, meshBlocks, noise } from "./kernels.js";
export * from "./types.js";
export { type Viewer, World } from "./world.js";
