// Space is right-handed with +Y up, and a voxel is a metre. Arrays of voxels run x fastest, then z,
// then y. include/karst/karst.h has more on each field.

export type Pair = readonly [number, number];
export type Triple = readonly [number, number, number];
/** Two opposite corner voxels, both included. */
export type Box = readonly [number, number, number, number, number, number];
/** Its name, or its number in the open world. Air is 0. */
export type MaterialId = string | number;

/** Voxels along a chunk. */
export const CHUNK = 32;
/** In place of a material, it leaves a voxel alone. */
export const KEEP = 0xffff;
/** How a material is drawn, in the order of a mesh's indices. */
export const PARTS = ["solid", "cutout", "glass", "liquid", "plant", "smooth"] as const;

export interface Options {
  /** Replaces the recipe's. */
  seed?: number | bigint;
  /** Far fewer triangles, with light only at the corners of rectangles. */
  mergeFaces?: boolean;
  /** For `takeEdits`. */
  recordEdits?: boolean;
  /** Is told of what stops nothing, such as an unused field. The default is `console.warn`. */
  onWarning?: (text: string) => void;
}

/** As the flags of `karst import`, for a heightmap. */
export interface ImportOptions extends Options {
  spacing?: number;
  height?: number;
  exaggerate?: number;
  smooth?: boolean;
  size?: Pair;
  bigEndian?: boolean;
  encoding?: "brightness" | "terrain-rgb" | "terrarium";
}

/** As the flags of `karst export`. */
export interface ExportOptions {
  light?: boolean;
  local?: boolean;
  simplify?: number;
  triangles?: number;
  surface?: boolean;
  compress?: boolean;
  fit?: number;
  print?: boolean;
  cast?: boolean;
  liquids?: boolean;
  nozzle?: number;
}

export interface NoiseOptions {
  /** Features are about this many samples across; 50 by default. */
  scale?: number;
  seed?: number | bigint;
  /** The first voxel, with as many numbers as the size has. */
  origin?: Pair | Triple;
  octaves?: number;
  ridged?: boolean;
  lacunarity?: number;
  gain?: number;
}

export interface Material {
  name: string;
  /** Its place in `PARTS`, or -1 for air. */
  part: number;
  /** sRGB of the top, a side and the bottom. */
  colors: [Triple, Triple, Triple];
  /** Levels of red, green and blue, 0 to 31. */
  emit: Triple;
}

/** Metres, up to 512. The horizon goes to 8192, and needs `meshes` of 64 or more. */
export interface View {
  meshes?: number;
  horizon?: number;
  colliders?: number;
  instances?: number;
}

/** `chunk` times `CHUNK` is its lowest corner, from which positions are measured. */
type Change<Content, Kind = "came" | "changed"> =
  ({ kind: Kind; chunk: Triple } & Content) | { kind: "went"; chunk: Triple };

export interface Geometry {
  positions: Float32Array;
  uvs: Float32Array;
  /** Over 127. */
  normals: Int8Array;
  /** 0 on a top, 1 on a side and 2 on a bottom. */
  facings: Uint8Array;
  materials: Uint16Array;
  /** Three for each vertex, as are the weights. Both are empty with no smooth rock. */
  blendMaterials: Uint16Array;
  blendWeights: Uint8Array;
  indices: Uint32Array;
  /** Where the indices of each of `PARTS` end. */
  partEnds: number[];
}

/** Four bytes for each vertex. */
export interface Shading {
  /** sRGB, and then 255 if that is a stain's. */
  colors: Uint8Array;
  /** 8 times the levels of red, green, blue and sky. */
  light: Uint8Array;
  /** Over 128, three multiply linear colour. The last is ambient occlusion, 255 in the open. */
  tints: Uint8Array;
}

/** One that is recolored has no geometry: keep what you have. */
export type MeshChange = Change<
  Shading & { geometry?: Geometry },
  "came" | "changed" | "recolored"
>;

export interface LodNode {
  positions: Float32Array;
  /** Add more and more of each to y between the distances of `morphRange`. */
  morphs: Float32Array;
  /** Less than 0 on dry land. */
  seaDepths: Float32Array;
  normals: Int8Array;
  daylight: Uint8Array;
  /** sRGB of level ground, and then 255 if it glows. */
  tops: Uint8Array;
  /** sRGB of steep ground, and then 255 for smooth rock. */
  sides: Uint8Array;
  /** sRGB of its trees, and then how much they hide. */
  canopies: Uint8Array;
  indices: Uint32Array;
  /** Far trees and buildings. A kind is 0 if built, 1 if glowing and 2 if grown. */
  boxes: { mins: Float32Array; maxes: Float32Array; colors: Uint8Array; kinds: Uint8Array };
  /** As multiples of the view's `meshes`. Over the second, grown boxes give way to the canopy. */
  morphRange: Pair;
  canopyRange: Pair;
}

/** A cube of 2^level chunks a side. */
export type HorizonChange = Change<LodNode> & { level: number };

export type ColliderChange = Change<{
  positions: Float32Array;
  indices: Uint32Array;
  /** One for each triangle. */
  materials: Uint16Array;
}>;

/** One shape of one of the recipe's scatters. Its position is in the world. */
export interface Instance {
  position: Triple;
  scatter: string;
  prefab: string;
  yaw: number;
  length: number;
  radius: number;
  random: number;
  hangs: boolean;
  hasVoxels: boolean;
}

export type PlantingChange = Change<{ instances: Instance[] }>;

/** Apply each list in order. */
export interface Changes {
  meshes: MeshChange[];
  horizon: HorizonChange[];
  colliders: ColliderChange[];
  plantings: PlantingChange[];
}

export interface Polled extends Changes {
  /** Whether the viewers now have all there is. */
  loaded: boolean;
  /** A paste may add to them. */
  materialCount: number;
}

/** Colours are linear. */
export interface Sky {
  towardsSun: Triple;
  /** The sun, or at night the moon. */
  towardsLight: Triple;
  direct: Triple;
  ambient: Triple;
  zenith: Triple;
  horizon: Triple;
  /** Over d metres, exp(-d times this) of a colour gets through the fog. */
  extinction: Triple;
  sea: Triple;
  clouds: number;
  hasSky: boolean;
}

export type Brush = { centre: Triple; radius: number; boxy?: boolean } & (
  | { tool: "blocks" | "add" | "paint"; material: MaterialId }
  | { tool: "dig" | "smooth" | "blast" }
  /** By default the plane is level, through the centre. */
  | { tool: "flatten"; plane?: { point: Triple; normal: Triple } }
  /** With no colour it washes. */
  | { tool: "stain"; color?: Triple }
);

export interface Hit {
  voxel: Triple;
  normal: Triple;
  distance: number;
  material: number;
}

/** Plain data. One of your own needs only `feet`. */
export interface Body {
  feet: Triple;
  flying?: boolean;
  /** 0.05 to 32 m; 0 is the player's. */
  width?: number;
  height?: number;
  /** Metres a second. */
  rising?: number;
  grounded?: boolean;
  swimming?: boolean;
  /** Carried from one move to the next, as is `wantsJump`. */
  unspent?: number;
  wantsJump?: boolean;
}

export interface Movement {
  sprint?: boolean;
  jump?: boolean;
  descend?: boolean;
}

/** With x fastest. A height or a level of water is NaN where there is none, and a biome -1. */
export interface Columns {
  heights: Float64Array;
  water: Float64Array;
  materials: Uint16Array;
  biomes: Int32Array;
}

/** sRGB and alpha, in rows from the top. */
export interface Picture {
  width: number;
  height: number;
  pixels: Uint8Array;
}

/** Triangles, anticlockwise from outside. */
export interface Surface {
  positions: Float32Array;
  normals: Float32Array;
  indices: Uint32Array;
}
