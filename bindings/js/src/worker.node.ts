import { readFileSync } from "node:fs";
import { parentPort } from "node:worker_threads";
import load from "./native.js";
import { serve } from "./worker/serve.js";

const wasmBinary = readFileSync(new URL("native.wasm", import.meta.url));
parentPort?.on(
  "message",
  serve(load({ wasmBinary }), {
    post: (reply, transfer) => parentPort?.postMessage(reply, transfer),
    later: setImmediate,
  }),
);
