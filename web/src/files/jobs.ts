// Work on files goes to a Web Worker, so that it holds up no frame, and its memory is given back.
import { Failure } from "../messages";
import type { Jobs, Outcome } from "./worker";

type ResultOf<Job extends keyof Jobs> = Awaited<ReturnType<Jobs[Job]>>;

/** It throws a Failure. */
export function inWorker<Job extends keyof Jobs>(
  job: Job,
  given: Parameters<Jobs[Job]>[1],
): Promise<ResultOf<Job>> {
  const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  return new Promise<ResultOf<Job>>((resolve, reject) => {
    worker.onmessage = ({ data }: MessageEvent<Outcome<ResultOf<Job>>>) =>
      "fault" in data ? reject(Failure.of(data.fault)) : resolve(data.result);
    worker.onerror = () =>
      reject(
        new Failure(
          "a part of the game could not be loaded",
          "check the connection, and try again",
        ),
      );
    worker.postMessage({ page: location.href, job, given });
  }).finally(() => worker.terminate());
}
