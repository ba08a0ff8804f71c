import type { Kind } from "../calls.js";
import { type Box, CHUNK, type Changes, type Polled } from "../types.js";
import { buffersOf, type Library } from "./library.js";

/** A request waits for at most this, and the job in hand. */
const SLICE_SECONDS = 0.008;
/** Past so much that the page has yet to take, the worker rests. */
const MOST_BYTES = 8 << 20;

const noChanges = (): Changes => ({ meshes: [], horizon: [], colliders: [], plantings: [] });

/** Works for the viewers between requests, and keeps the changes until the page takes them. */
export class Streaming {
  #changes = noChanges();
  #bytes = 0;
  #isLoaded = true;

  constructor(readonly library: Library) {}

  get hasWork(): boolean {
    return !this.#isLoaded && this.#bytes < MOST_BYTES;
  }

  /** After anything that may have changed what a viewer sees. */
  invalidate(): void {
    this.#isLoaded = false;
  }

  step(): void {
    const polled = this.library.call("poll");
    for (const kind of Object.keys(polled) as (keyof Changes)[])
      (this.#changes[kind] as unknown[]).push(...polled[kind]);
    for (const buffer of buffersOf(polled)) this.#bytes += buffer.byteLength;
    this.#isLoaded = this.library.call("wait", SLICE_SECONDS);
  }

  takeChanges(): Polled {
    if (this.hasWork && this.#bytes === 0) this.step();
    const taken = this.#changes;
    this.#changes = noChanges();
    this.#bytes = 0;
    return { ...taken, loaded: this.#isLoaded, materialCount: this.library.call("materialCount") };
  }

  hasTaken(box: Box, kind: Kind): boolean {
    if (!this.library.call("isReady", box, kind)) return false;
    // Smooth rock in a voxel may belong to the chunk below it.
    const meets = (chunk: number, axis: number) => {
      const ends = box.filter((_, i) => i % 3 === axis);
      return (chunk + 1) * CHUNK >= Math.min(...ends) && chunk * CHUNK <= Math.max(...ends);
    };
    return !this.#changes[kind === "instances" ? "plantings" : kind].some(({ chunk }) =>
      chunk.every(meets),
    );
  }
}
