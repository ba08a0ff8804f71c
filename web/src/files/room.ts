// Emscripten copies a file whole each time that it has grown by an eighth, which holds up a frame.
import type { FileNode, Files } from "../engine";

const LARGE_BYTES = 1 << 20;
/** Room that is never written takes no memory. */
const SPARE_BYTES = 32 << 20;

function makeRoom(node: FileNode, size: number): void {
  const roomy = new Uint8Array(size + Math.max(size >> 1, SPARE_BYTES));
  roomy.set(node.contents.subarray(0, node.usedBytes));
  node.contents = roomy;
}

/** Gives that file room to grow now, and any other, such as its log, once that is large. */
export function keepRoom(files: Files, path: string): void {
  const { node } = files.lookupPath(path);
  makeRoom(node, node.usedBytes);
  // All files share these operations.
  const { write } = node.stream_ops;
  node.stream_ops.write = (stream, from, start, length, position, mayOwn) => {
    const end = position + length;
    if (stream.node.usedBytes > LARGE_BYTES && end > stream.node.contents.length)
      makeRoom(stream.node, end);
    return write(stream, from, start, length, position, mayOwn);
  };
}
