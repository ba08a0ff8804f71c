// An engine with no threads has a recipe's large files decoded by another, in a Web Worker.
import type { Engine } from "../engine";
import type { Undecoded } from "../messages";
import { inWorker } from "./jobs";

const DECODED = "/tmp/decoded";
const PIECE_BYTES = 1 << 20;

/** Frames come between its pieces. */
async function blobAt(engine: Engine, address: number, size: number): Promise<Blob> {
  const pieces: Blob[] = [];
  for (let done = 0; done < size; done += PIECE_BYTES) {
    pieces.push(new Blob([engine.bytesAt(address + done, Math.min(size - done, PIECE_BYTES))]));
    await new Promise((resolve) => setTimeout(resolve));
  }
  return new Blob(pieces);
}

/** `use` is given the file that has the result, which lasts until it is done. */
export async function withDecoded<Result>(
  engine: Engine,
  text: string,
  undecoded: Undecoded,
  use: (path: string) => Promise<Result>,
): Promise<Result> {
  const files = [];
  for (const { name, address, size } of undecoded.files)
    files.push({ name, blob: await blobAt(engine, address, size) });
  const decoded = await inWorker("decodeFiles", { ...undecoded, files, text });
  engine.files.writeFile(DECODED, new Uint8Array(decoded), { canOwn: true });
  return use(DECODED).finally(() => engine.files.unlink(DECODED));
}
