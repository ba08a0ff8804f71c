// What Emscripten makes of native/.
import type { Outcome } from "./calls.js";

export interface Module {
  call(name: string, args: unknown[]): Outcome;
  FS: {
    chdir(path: string): void;
    mkdir(path: string): void;
    rmdir(path: string): void;
    stat(path: string): { mode: number };
    isDir(mode: number): boolean;
    readdir(path: string): string[];
    readFile(path: string): Uint8Array;
    writeFile(path: string, bytes: Uint8Array): void;
    unlink(path: string): void;
  };
}

/** With no `wasmBinary`, it fetches the file beside it. */
export default function load(options: { wasmBinary?: Uint8Array }): Promise<Module>;
