// Copies the open world's file from memory to the browser's storage, as the engine writes it.
import type { Files } from "./engine";
import { Failure, type StorageState } from "./messages";
import { BLOCK_BYTES, blocksOf, type StoredWorld, writeWorld } from "./store";

const RETRY_MILLISECONDS = 2000;
const PATIENCE_MILLISECONDS = 10_000;

export class Mirror {
  private dirty = new Set<number>();
  private isWriting = false;
  private startedAt = 0;
  private failure?: Failure;
  private retryAt = 0;

  /** The engine must not have opened the file yet. */
  constructor(
    private readonly files: Files,
    private readonly path: string,
    readonly world: StoredWorld,
  ) {
    const { node } = files.lookupPath(path);
    const { write } = node.stream_ops;
    node.stream_ops = {
      ...node.stream_ops,
      write: (stream, from, start, length, position, mayOwn) => {
        this.mark(position, length);
        return write(stream, from, start, length, position, mayOwn);
      },
    };
    if (world.revision === 0) this.mark(0, files.stat(path).size);
    // A timer, since a hidden page has no frames.
    setInterval(() => this.flush(), 100);
  }

  get state(): StorageState {
    if (this.failure) return { cause: this.failure.cause, remedy: this.failure.remedy };
    if (this.isWriting && performance.now() > this.startedAt + PATIENCE_MILLISECONDS)
      return {
        cause: "the browser's storage does not answer",
        remedy: "download the world, and load the page again",
      };
    return this.dirty.size === 0 && !this.isWriting;
  }

  /** The file's bytes, until the engine next runs. There are none while it is being written. */
  wholeFile(): Uint8Array<ArrayBuffer> | undefined {
    // SQLite empties its log once the file is whole by itself.
    const log = `${this.path}-wal`;
    if (this.files.analyzePath(log).exists && this.files.stat(log).size > 0) return;
    return this.files
      .lookupPath(this.path)
      .node.contents.subarray(0, this.files.stat(this.path).size);
  }

  private mark(position: number, length: number): void {
    for (
      let number = Math.floor(position / BLOCK_BYTES);
      number * BLOCK_BYTES < position + length;
      ++number
    )
      this.dirty.add(number);
  }

  async flush(): Promise<void> {
    if (this.dirty.size === 0 || this.isWriting || performance.now() < this.retryAt) return;
    const bytes = this.wholeFile();
    if (!bytes) return;
    this.world.size = bytes.length;
    const blocks = blocksOf(bytes, this.dirty);
    this.dirty.clear();
    this.startedAt = performance.now();
    this.isWriting = true;
    try {
      this.world.revision = await writeWorld(this.world, blocks);
      this.failure = undefined;
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      for (const number of blocks.keys()) this.dirty.add(number);
      this.failure = error;
      this.retryAt = performance.now() + RETRY_MILLISECONDS;
    } finally {
      this.isWriting = false;
    }
  }
}
