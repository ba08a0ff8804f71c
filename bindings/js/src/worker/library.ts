import type { NativeCalls } from "../calls.js";
import { KarstError } from "../error.js";
import type { Module } from "../native.js";

/** The library itself, on the worker's thread. */
export class Library {
  constructor(readonly module: Module) {}

  call<Name extends keyof NativeCalls>(
    name: Name,
    ...args: Parameters<NativeCalls[Name]>
  ): ReturnType<NativeCalls[Name]> {
    const outcome = this.module.call(name, args);
    if ("status" in outcome) throw new KarstError(outcome.status, outcome.message);
    return outcome.value as ReturnType<NativeCalls[Name]>;
  }
}

/** Those of all the typed arrays within a value. */
export function buffersOf(value: unknown): ArrayBuffer[] {
  if (ArrayBuffer.isView(value)) return [value.buffer as ArrayBuffer];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(buffersOf) : [];
}
