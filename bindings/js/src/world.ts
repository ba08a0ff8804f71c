import type { Kind } from "./calls.js";
import { Connection, sent } from "./connection.js";
import type * as T from "./types.js";

/** `World.poll` hands out what it sees. */
export interface Viewer {
  /** What lies along `forward` comes sooner. */
  move(eye: T.Triple, forward?: T.Triple): Promise<void>;
  setView(view: T.View): Promise<void>;
  remove(): Promise<void>;
}

/**
 * An endless world, in a worker of its own. Calls run in the order that they were made, and copy
 * their arguments. An edit gives how many voxels changed in material or stain. Edits last only as
 * long as the world, unless you keep what `toFile` gives.
 */
export class World {
  readonly #worker: Connection;

  private constructor(worker: Connection) {
    this.#worker = worker;
  }

  static async #start(
    options: T.Options,
    open: (worker: Connection) => Promise<unknown>,
  ): Promise<World> {
    const worker = new Connection(options.onWarning);
    try {
      await open(worker);
    } catch (error) {
      worker.close();
      throw error;
    }
    return new World(worker);
  }

  /** One of karst, alpine, canyon, overworld, hills, flat, dungeon, ice-cave and sea-cave. */
  static open(preset = "overworld", options: T.Options = {}): Promise<World> {
    return World.#start(options, (worker) => worker.call("open", preset, sent(options)));
  }

  /** A recipe's text, and by their paths in it any files that it names. */
  static fromText(
    recipe: string,
    { files = {}, ...options }: T.Options & { files?: Record<string, Uint8Array> } = {},
  ): Promise<World> {
    return World.#start(options, (worker) =>
      worker.call("openText", recipe, Object.entries(files), sent(options)),
    );
  }

  /** The bytes of a saved world (.karst). */
  static fromFile(bytes: Uint8Array, options: Omit<T.Options, "seed"> = {}): Promise<World> {
    return World.#start(options, (worker) =>
      worker.call("openFile", bytes, sent<T.Options>(options)),
    );
  }

  /** A model, a heightmap or a cave survey, known by its name. Any notes on it come as warnings. */
  static import(name: string, bytes: Uint8Array, options: T.ImportOptions = {}): Promise<World> {
    return World.#start(options, async (worker) => {
      for (const note of await worker.call("openImport", name, bytes, sent(options)))
        worker.onWarning(note);
    });
  }

  /** The world as it stands, as a .karst file that Karst opens anywhere. */
  toFile(): Promise<Uint8Array> {
    return this.#worker.call("toFile");
  }

  /** Stops the worker at once. Calls that wait are rejected. */
  close(): void {
    this.#worker.close();
  }

  get isOpen(): boolean {
    return this.#worker.isOpen;
  }

  /** Runs one line of the console's language, and gives its answer. */
  async run(command: string): Promise<Record<string, unknown>> {
    return JSON.parse((await this.#worker.call("command", command)) || "{}");
  }

  /** By their numbers. */
  async materials(): Promise<T.Material[]> {
    const length = await this.#worker.call("materialCount");
    return Promise.all(Array.from({ length }, (_, i) => this.#worker.call("describe", i)));
  }

  /** sRGB and alpha. It tiles, and covers 1 m of a block or 4 m of smooth rock. */
  texture(
    material: T.MaterialId,
    facing: "top" | "side" | "bottom",
    size = 32,
  ): Promise<Uint8Array> {
    return this.#worker.call("texture", material, facing, size);
  }

  /** GLSL that defines lamplight, skylight and lamp_share, which turn levels into linear light. */
  lightGlsl(): Promise<string> {
    return this.#worker.call("lightGlsl");
  }

  sky(hour: number): Promise<T.Sky> {
    return this.#worker.call("sky", hour);
  }

  // Streaming.

  async addViewer(eye: T.Triple, view: T.View): Promise<Viewer> {
    const id = await this.#worker.call("addViewer", eye, view);
    return {
      move: (to, forward = [0, 0, 0]) => this.#worker.call("moveViewer", id, to, forward),
      setView: (next) => this.#worker.call("setView", id, next),
      remove: () => this.#worker.call("removeViewer", id),
    };
  }

  /** What has come, changed and gone since the last call. Call it once a frame. */
  poll(): Promise<T.Polled> {
    return this.#worker.call("takeChanges");
  }

  /** Polls until the viewers have all there is. */
  async *load(): AsyncGenerator<T.Polled> {
    for (let loaded = false; !loaded; ) {
      const polled = await this.poll();
      loaded = polled.loaded;
      yield polled;
    }
  }

  /** Whether polls have handed out all of that kind in a box. */
  isReady(box: T.Box, kind: Kind = "meshes"): Promise<boolean> {
    return this.#worker.call("hasTaken", box, kind);
  }

  // Voxels. A read takes up to 2^27 of them.

  /** Their materials. */
  read(box: T.Box): Promise<Uint16Array> {
    return this.#worker.call("read", box);
  }

  /** The metres by which each voxel's centre is inside smooth rock, from about -2 to 2. */
  densities(box: T.Box): Promise<Float32Array> {
    return this.#worker.call("densities", box);
  }

  /** Four bytes for each: sRGB and 255, or zeros if it is clean. */
  stains(box: T.Box): Promise<Uint8Array> {
    return this.#worker.call("stains", box);
  }

  /** Four bytes for each: red, green, blue and sky, 0 to 31. */
  light(box: T.Box): Promise<Uint8Array> {
    return this.#worker.call("light", box);
  }

  /** `densities` places the surface of smooth rock. */
  write(box: T.Box, materials: Uint16Array, densities?: Float32Array): Promise<number> {
    return this.#worker.call("write", box, materials, densities);
  }

  fill(box: T.Box, material: T.MaterialId): Promise<number> {
    return this.#worker.call("fill", box, material);
  }

  sphere(centre: T.Triple, radius: number, material: T.MaterialId): Promise<number> {
    return this.#worker.call("sphere", centre, radius, material);
  }

  /** One dab of one of the game's tools. */
  brush(brush: T.Brush): Promise<number> {
    return this.#worker.call("brush", brush);
  }

  /** Places a .vox, .schem, .schematic, .litematic or .mts file, known by its name, with its lowest corner there. */
  paste(name: string, bytes: Uint8Array, corner: T.Triple): Promise<number> {
    return this.#worker.call("pasteFile", name, bytes, corner);
  }

  /** The edits until `endStroke` make one step to undo. */
  beginStroke(): Promise<void> {
    return this.#worker.call("beginStroke");
  }

  endStroke(): Promise<void> {
    return this.#worker.call("endStroke");
  }

  undo(): Promise<number> {
    return this.#worker.call("undo");
  }

  redo(): Promise<number> {
    return this.#worker.call("redo");
  }

  /** Lets liquids flow. */
  tick(seconds: number): Promise<void> {
    return this.#worker.call("tick", seconds);
  }

  // Edits as bytes, for your own network.

  /** With `recordEdits`, a message for each of a copy's `applyEdits`. */
  async takeEdits(): Promise<Uint8Array[]> {
    const bytes = await this.#worker.call("takeEdits");
    return bytes.length === 0 ? [] : [bytes, ...(await this.takeEdits())];
  }

  applyEdits(edits: Uint8Array): Promise<number> {
    return this.#worker.call("applyEdits", edits);
  }

  /** Every edit that the world has. */
  snapshot(): Promise<Uint8Array> {
    return this.#worker.call("snapshot");
  }

  /** Those take the place of all this copy's own edits. */
  loadSnapshot(snapshot: Uint8Array): Promise<number> {
    return this.#worker.call("loadSnapshot", snapshot);
  }

  // Questions for the recipe, which load no chunk and know nothing of edits.

  biomes(): Promise<string[]> {
    return this.#worker.call("biomes");
  }

  fields(): Promise<string[]> {
    return this.#worker.call("fields");
  }

  /** The ground at `origin` plus each index times `step`, in metres of x and z. */
  columns(origin: T.Pair, size: T.Pair, step = 1): Promise<T.Columns> {
    return this.#worker.call("columns", origin, step, size);
  }

  /** One of the recipe's fields, at places of three numbers each. */
  field(name: string, points: Float64Array): Promise<Float64Array> {
    return this.#worker.call("field", name, points);
  }

  // Rays and bodies.

  ray(origin: T.Triple, direction: T.Triple, reach = 1000): Promise<T.Hit | null> {
    return this.#worker.call("ray", origin, direction, reach);
  }

  /** The first solid that a box meets as it moves. */
  sweep(centre: T.Triple, size: T.Triple, motion: T.Triple): Promise<T.Hit | null> {
    return this.#worker.call("sweep", centre, size, motion);
  }

  /** Where a player starts. In degrees, yaw 0 looks along -Z and 90 along +X. */
  spawn(): Promise<{ body: Required<T.Body>; yaw: number; pitch: number }> {
    return this.#worker.call("spawn");
  }

  /** The body after up to 60 seconds of the game's physics. `along` is x and z. */
  move(
    body: T.Body,
    along: T.Pair,
    seconds: number,
    movement: T.Movement = {},
  ): Promise<Required<T.Body>> {
    return this.#worker.call("move", body, along, seconds, movement);
  }

  // Files and pictures.

  /** A box as .glb, .obj, .stl, .3mf, .vox or .schem. It gives each file by its path, as an .obj has others. */
  export(
    name: string,
    box: T.Box,
    options: T.ExportOptions = {},
  ): Promise<Record<string, Uint8Array>> {
    return this.#worker.call("exportFiles", name, box, options);
  }

  /** A box from above with north up, at `scale` metres a pixel. */
  map(box: T.Box, scale = 1): Promise<T.Picture> {
    return this.#worker.call("map", box, scale);
  }

  /** A cut through the middle of a box. */
  slice(box: T.Box, axis: "x" | "y" | "z" = "z"): Promise<T.Picture> {
    return this.#worker.call("slice", box, axis);
  }
}
