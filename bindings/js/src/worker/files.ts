// The library reads and writes files by their paths. Here those are in the worker's memory: the
// open world's in a folder of its own, and any other in the current folder for just one call.
import type { FileCalls } from "../calls.js";
import { badInput } from "../error.js";
import type { Library } from "./library.js";

const WORLD = "/world/world.karst";

export function fileCalls(library: Library): FileCalls {
  const { FS } = library.module;
  FS.mkdir("/world");
  FS.chdir("/tmp");
  const isFolder = (path: string) => FS.isDir(FS.stat(path).mode);

  /** All under the current folder, with each folder after what it holds. */
  function paths(folder = ""): string[] {
    return FS.readdir(folder || ".")
      .filter((name) => name !== "." && name !== "..")
      .map((name) => folder + name)
      .flatMap((path) => (isFolder(path) ? [...paths(`${path}/`), path] : [path]));
  }

  function checked(name: string): string {
    if (typeof name !== "string" || !/^[^/\0]{1,200}\.\w{1,16}$/.test(name))
      throw badInput(
        `${JSON.stringify(name)} is not a file's name`,
        "give one with its extension, and with no folder",
      );
    return name;
  }

  function write(path: string, bytes: Uint8Array): void {
    if (!(bytes instanceof Uint8Array))
      throw badInput("the file is not a Uint8Array", "wrap an ArrayBuffer in one");
    FS.writeFile(path, bytes);
  }

  function briefly<Result>(work: () => Result): Result {
    try {
      return work();
    } finally {
      for (const path of paths()) isFolder(path) ? FS.rmdir(path) : FS.unlink(path);
    }
  }

  return {
    openFile(bytes, options) {
      write(WORLD, bytes);
      library.call("open", WORLD, options);
    },
    openImport: (name, bytes, options) =>
      briefly(() => {
        write(checked(name), bytes);
        const notes = library.call("importFile", name, WORLD, options);
        library.call("open", WORLD, { ...options, seed: undefined });
        return notes.split("\n").filter(Boolean);
      }),
    pasteFile: (name, bytes, corner) =>
      briefly(() => {
        write(checked(name), bytes);
        return library.call("paste", name, corner);
      }),
    exportFiles: (name, box, options) =>
      briefly(() => {
        library.call("export", checked(name), box, options);
        return Object.fromEntries(
          paths()
            .filter((one) => !isFolder(one))
            .map((one) => [one, FS.readFile(one)]),
        );
      }),
    toFile: () =>
      briefly(() => {
        library.call("command", "save copy.karst");
        return FS.readFile("copy.karst");
      }),
  };
}
