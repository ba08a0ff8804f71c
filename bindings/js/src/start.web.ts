import type { Reply, Thread } from "./calls.js";

export function start(onReply: (reply: Reply) => void, onFailure: (cause: string) => void): Thread {
  // Bundlers find the worker by just this form.
  const worker = new Worker(new URL("./worker.web.js", import.meta.url), { type: "module" });
  worker.onmessage = ({ data }) => onReply(data);
  worker.onerror = (event) => onFailure(event.message ?? "its script did not load");
  return {
    post: (request) => worker.postMessage(request),
    setBusy() {},
    stop: () => worker.terminate(),
  };
}
