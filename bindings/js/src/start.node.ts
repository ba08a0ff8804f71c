import { Worker } from "node:worker_threads";
import type { Reply, Thread } from "./calls.js";

export function start(onReply: (reply: Reply) => void, onFailure: (cause: string) => void): Thread {
  // Some of Node's flags, such as --input-type, would stop a worker that inherited them.
  const worker = new Worker(new URL("./worker.node.js", import.meta.url), { execArgv: [] });
  worker.on("message", onReply).on("error", (error) => onFailure(String(error)));
  return {
    post: (request) => worker.postMessage(request),
    setBusy: (busy) => (busy ? worker.ref() : worker.unref()),
    stop: () => void worker.terminate(),
  };
}
