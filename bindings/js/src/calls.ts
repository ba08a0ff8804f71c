// What may be asked of a worker, and the messages that carry it.
import type * as T from "./types.js";

/** Options as they cross to the worker. */
export type Sent<Given> = Omit<Given, "seed" | "onWarning"> & { seed?: bigint };
export type Kind = "meshes" | "colliders" | "instances";

/** Those that go straight to native/calls.cpp. */
export interface PlainCalls {
  open(name: string, options: Sent<T.Options>): void;
  openText(recipe: string, files: [string, Uint8Array][], options: Sent<T.Options>): void;
  command(line: string): string;
  lightGlsl(): string;
  materialCount(): number;
  describe(material: T.MaterialId): T.Material;
  texture(material: T.MaterialId, facing: "top" | "side" | "bottom", size: number): Uint8Array;
  sky(hour: number): T.Sky;
  addViewer(eye: T.Triple, view: T.View): number;
  setView(viewer: number, view: T.View): void;
  moveViewer(viewer: number, eye: T.Triple, forward: T.Triple): void;
  removeViewer(viewer: number): void;
  read(box: T.Box): Uint16Array;
  densities(box: T.Box): Float32Array;
  stains(box: T.Box): Uint8Array;
  light(box: T.Box): Uint8Array;
  write(box: T.Box, materials: Uint16Array, densities?: Float32Array): number;
  fill(box: T.Box, material: T.MaterialId): number;
  sphere(centre: T.Triple, radius: number, material: T.MaterialId): number;
  brush(brush: T.Brush): number;
  beginStroke(): void;
  endStroke(): void;
  undo(): number;
  redo(): number;
  tick(seconds: number): void;
  takeEdits(): Uint8Array;
  snapshot(): Uint8Array;
  applyEdits(edits: Uint8Array): number;
  loadSnapshot(snapshot: Uint8Array): number;
  biomes(): string[];
  fields(): string[];
  columns(origin: T.Pair, step: number, size: T.Pair): T.Columns;
  field(name: string, points: Float64Array): Float64Array;
  ray(origin: T.Triple, direction: T.Triple, reach: number): T.Hit | null;
  sweep(centre: T.Triple, size: T.Triple, motion: T.Triple): T.Hit | null;
  spawn(): { body: Required<T.Body>; yaw: number; pitch: number };
  move(body: T.Body, along: T.Pair, seconds: number, movement: T.Movement): Required<T.Body>;
  map(box: T.Box, scale: number): T.Picture;
  slice(box: T.Box, axis: "x" | "y" | "z"): T.Picture;
  noise(kind: string, size: T.Pair | T.Triple, options: Sent<T.NoiseOptions>): Float32Array;
  marchingCubes(
    volume: Float32Array,
    size: T.Triple,
    options: { level?: number; insideBelow?: boolean },
  ): T.Surface;
  meshBlocks(labels: Uint16Array, size: T.Triple): T.Surface & { labels: Uint16Array };
}

export interface NativeCalls extends PlainCalls {
  /** Empty if none waits. */
  warning(): string;
  poll(): T.Changes;
  wait(seconds: number): boolean;
  isReady(box: T.Box, kind: Kind): boolean;
  importFile(path: string, output: string, options: Sent<T.ImportOptions>): string;
  paste(path: string, corner: T.Triple): number;
  export(path: string, box: T.Box, options: T.ExportOptions): void;
}

/** Those of files.ts. */
export interface FileCalls {
  openFile(bytes: Uint8Array, options: Sent<T.Options>): void;
  openImport(name: string, bytes: Uint8Array, options: Sent<T.ImportOptions>): string[];
  pasteFile(name: string, bytes: Uint8Array, corner: T.Triple): number;
  exportFiles(name: string, box: T.Box, options: T.ExportOptions): Record<string, Uint8Array>;
  toFile(): Uint8Array;
}

/** Those of streaming.ts. */
export interface StreamCalls {
  takeChanges(): T.Polled;
  hasTaken(box: T.Box, kind: Kind): boolean;
}

export type Calls = PlainCalls & FileCalls & StreamCalls;

export interface Request {
  name: keyof Calls;
  args: unknown[];
}

/** With the C API's status and message, if it failed. */
export type Outcome = { value: unknown } | { status: number; message: string };
/** One comes for each request, in order. */
export type Reply = Outcome & { warnings: string[] };

/** The page's end of a worker. */
export interface Thread {
  post(request: Request): void;
  /** Only while it is busy does it keep Node running. */
  setBusy(busy: boolean): void;
  stop(): void;
}
