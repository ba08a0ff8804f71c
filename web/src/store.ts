// Worlds in the browser's storage: each .karst file in blocks, so that a save writes only what changed.
import { Failure } from "./messages";

export const BLOCK_BYTES = 16 * 1024;
const BLOCKS_AT_ONCE = 128;

export interface StoredWorld {
  id: string;
  name: string;
  /** What it was made from, while it is still that. Opening that again finds it. */
  origin: string;
  size: number;
  /** Milliseconds since 1970. */
  changed: number;
  /** Goes up with each write, so that no tab writes over another's. */
  revision: number;
  /** A data URL of the view as it was left. */
  picture?: string;
  /** It can be restored, and only a second deletion erases it. */
  isDeleted?: boolean;
}

export function newWorld(name: string, origin = ""): StoredWorld {
  const id = crypto.getRandomValues(new BigUint64Array(1))[0]?.toString(36) ?? "";
  return { id, name, origin, size: 0, changed: Date.now(), revision: 0 };
}

/** Of a file's bytes: those with these numbers, or else all. */
export function blocksOf(
  bytes: Uint8Array<ArrayBuffer>,
  numbers?: Iterable<number>,
): Map<number, Uint8Array> {
  const wanted = numbers ?? Array(Math.ceil(bytes.length / BLOCK_BYTES)).keys();
  return new Map(
    [...wanted].map((number) => [
      number,
      bytes.slice(number * BLOCK_BYTES, (number + 1) * BLOCK_BYTES),
    ]),
  );
}

function failureOf(error: unknown): Failure {
  if (error instanceof Failure) return error;
  if (error instanceof DOMException && error.name === "QuotaExceededError")
    return new Failure(
      "the browser's storage is full",
      "download the world, or make room by deleting another in a new tab",
    );
  return new Failure(
    `the browser keeps nothing for this page, as in some private windows (${error instanceof Error ? error.name : error})`,
    "download the world before you leave, or allow this site to store data",
  );
}

function resultOf<Result>(request: IDBRequest<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

let opening: Promise<IDBDatabase> | undefined;

/** Whole or not at all, and durable once it is fulfilled. It throws a Failure. */
async function transact<Result>(
  mode: IDBTransactionMode,
  work: (worlds: IDBObjectStore, blocks: IDBObjectStore) => Promise<Result>,
): Promise<Result> {
  try {
    if (!opening) {
      const request = indexedDB.open("karst", 1);
      request.onupgradeneeded = () => {
        request.result.createObjectStore("worlds", { keyPath: "id" });
        request.result.createObjectStore("blocks");
      };
      opening = resultOf(request);
    }
    const transaction = (await opening).transaction(["worlds", "blocks"], mode, {
      durability: "strict",
    });
    const ended = new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
    });
    const working = work(transaction.objectStore("worlds"), transaction.objectStore("blocks"));
    working.catch(() => transaction.error ?? transaction.abort());
    return (await Promise.all([working, ended]))[0];
  } catch (error) {
    // A browser may close the connection while the page is in the background.
    opening = undefined;
    throw failureOf(error);
  }
}

const blocksFrom = (id: string, first = 0) => IDBKeyRange.bound([id, first], [id, Infinity]);

/** The latest first. */
export async function listWorlds(): Promise<StoredWorld[]> {
  const all: StoredWorld[] = await transact("readonly", (worlds) => resultOf(worlds.getAll()));
  return all.sort((a, b) => b.changed - a.changed);
}

export function readWorld(
  id: string,
): Promise<{ world: StoredWorld; bytes: Uint8Array<ArrayBuffer> }> {
  return transact("readonly", async (worlds, blocks) => {
    const world: StoredWorld | undefined = await resultOf(worlds.get(id));
    if (!world)
      throw new Failure(
        "this browser has no such world",
        "a world stays where it was made; download it there, and drop the file on this page",
      );
    const bytes = new Uint8Array(world.size);
    (await resultOf(blocks.getAll(blocksFrom(id)))).forEach((block: Uint8Array, number) => {
      bytes.set(block, number * BLOCK_BYTES);
    });
    return { world, bytes };
  });
}

/** Gives its new revision. */
export function writeWorld(world: StoredWorld, changed: Map<number, Uint8Array>): Promise<number> {
  const next = { ...world, changed: Date.now(), revision: world.revision + 1 };
  return transact("readwrite", async (worlds, blocks) => {
    const before: StoredWorld | undefined = await resultOf(worlds.get(next.id));
    if ((before?.revision ?? 0) !== next.revision - 1)
      throw new Failure(
        "the stored world has been changed or deleted from elsewhere",
        "download this copy, and drop the file on the start page",
      );
    let count = 0;
    for (const [number, block] of changed) {
      const request = blocks.put(block, [next.id, number]);
      // Each is copied at once, so a large save leaves gaps for frames.
      if (++count % BLOCKS_AT_ONCE === 0) await resultOf(request);
    }
    blocks.delete(blocksFrom(next.id, Math.ceil(next.size / BLOCK_BYTES)));
    worlds.put(next);
    return next.revision;
  });
}

/** Keeps other tabs from the world until the page closes, or the result is called. */
export function lockWorld(id: string): Promise<() => void> {
  // A page that is not secure has no locks, and relies on revisions alone.
  if (!navigator.locks) return Promise.resolve(() => {});
  return new Promise((resolve, reject) => {
    // The page that this one replaces may hold it for a moment yet.
    navigator.locks
      .request(
        `karst ${id}`,
        { signal: AbortSignal.timeout(1500) },
        () => new Promise<void>((release) => resolve(release)),
      )
      .catch((error) =>
        error.name === "SecurityError"
          ? resolve(() => {})
          : reject(
              new Failure(
                "the world is open in another tab or window",
                "play it there, or close that one first",
              ),
            ),
      );
  });
}

/** Of a world that is not open. */
export async function changeWorld(id: string, changes: Partial<StoredWorld>): Promise<void> {
  const unlock = await lockWorld(id);
  await transact("readwrite", async (worlds) => {
    const world: StoredWorld | undefined = await resultOf(worlds.get(id));
    if (world) worlds.put({ ...world, ...changes });
  }).finally(unlock);
}

export async function copyWorld(id: string): Promise<void> {
  const { world, bytes } = await readWorld(id);
  const { size, picture } = world;
  await writeWorld({ ...newWorld(`${world.name} copy`), size, picture }, blocksOf(bytes));
}

export async function deleteWorld(id: string): Promise<void> {
  const unlock = await lockWorld(id);
  await transact("readwrite", async (worlds, blocks) => {
    worlds.delete(id);
    blocks.delete(blocksFrom(id));
  }).finally(unlock);
}
