import load from "./native.js";
import { serve } from "./worker/serve.js";

// A timer would rest for 4 ms between slices of work.
const { port1, port2 } = new MessageChannel();
const answer = serve(load({}), {
  post: (reply, transfer) => postMessage(reply, { transfer }),
  later(task) {
    port1.onmessage = task;
    port2.postMessage(null);
  },
});
addEventListener("message", ({ data }) => answer(data));
