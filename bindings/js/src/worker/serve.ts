import type { FileCalls, Outcome, PlainCalls, Reply, Request, StreamCalls } from "../calls.js";
import { BUG, FAILED, KarstError } from "../error.js";
import type { Module } from "../native.js";
import { fileCalls } from "./files.js";
import { buffersOf, Library } from "./library.js";
import { Streaming } from "./streaming.js";

export interface Port {
  post(reply: Reply, transfer: ArrayBuffer[]): void;
  /** Runs a task after the requests that have come. */
  later(task: () => void): void;
}

function outcomeOf(error: unknown): Outcome {
  if (error instanceof KarstError) return { status: error.status, message: error.message };
  return {
    status: BUG,
    message: `${error}\n  fix: check the arguments' types; if they are right, please report it`,
  };
}

function answerer(library: Library, port: Port): (request: Request) => void {
  const streaming = new Streaming(library);
  const own: FileCalls & StreamCalls = {
    ...fileCalls(library),
    takeChanges: () => streaming.takeChanges(),
    hasTaken: (box, kind) => streaming.hasTaken(box, kind),
  };
  let hasViewers = false;
  let isScheduled = false;
  /** Of work between requests. The next poll tells of it. */
  let failure: unknown;

  function schedule(): void {
    if (isScheduled || failure !== undefined || !streaming.hasWork) return;
    isScheduled = true;
    port.later(() => {
      isScheduled = false;
      try {
        if (streaming.hasWork) streaming.step();
      } catch (error) {
        failure = error;
      }
      schedule();
    });
  }

  function run({ name, args }: Request): unknown {
    if (name === "takeChanges" && failure !== undefined) {
      const thrown = failure;
      failure = undefined;
      throw thrown;
    }
    hasViewers ||= name === "addViewer";
    if (hasViewers && name !== "takeChanges") streaming.invalidate();
    return name in own
      ? Reflect.apply(own[name as keyof typeof own], own, args)
      : library.call(name as keyof PlainCalls, ...(args as []));
  }

  return (request) => {
    let outcome: Outcome;
    try {
      outcome = { value: run(request) };
    } catch (error) {
      outcome = outcomeOf(error);
    }
    const warnings = [];
    for (let text = library.call("warning"); text !== ""; text = library.call("warning"))
      warnings.push(text);
    port.post({ ...outcome, warnings }, buffersOf(outcome));
    schedule();
  };
}

/** Returns what to call with each request. Those that come while the module loads wait for it. */
export function serve(loading: Promise<Module>, port: Port): (request: Request) => void {
  const ready = loading.then(
    (module) => answerer(new Library(module), port),
    (error) => () =>
      port.post(
        {
          status: FAILED,
          warnings: [],
          message: `Karst's WebAssembly did not load: ${error}\n  fix: serve its .wasm file, to a browser with WebAssembly SIMD and exceptions`,
        },
        [],
      ),
  );
  return (request) => void ready.then((answer) => answer(request));
}
