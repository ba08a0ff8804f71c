import { start } from "#start";
import type { Calls, Reply, Sent, Thread } from "./calls.js";
import { badInput, FAILED, KarstError } from "./error.js";

/** Starts a worker, and makes calls in it, one after another. */
export class Connection {
  readonly #thread: Thread;
  readonly #waiting: { resolve(value: unknown): void; reject(error: Error): void }[] = [];
  #end: KarstError | undefined;

  constructor(readonly onWarning: (text: string) => void = console.warn) {
    this.#thread = start(
      (reply) => this.#take(reply),
      (cause) =>
        this.#stop(
          new KarstError(
            FAILED,
            `Karst's worker failed: ${cause}\n  fix: check that its files are served, and open the world again`,
          ),
        ),
    );
  }

  get isOpen(): boolean {
    return this.#end === undefined;
  }

  call<Name extends keyof Calls>(
    name: Name,
    ...args: Parameters<Calls[Name]>
  ): Promise<ReturnType<Calls[Name]>> {
    return new Promise((resolve, reject) => {
      if (this.#end) throw this.#end;
      this.#thread.post({ name, args });
      this.#thread.setBusy(true);
      this.#waiting.push({ resolve, reject });
    });
  }

  close(): void {
    this.#stop(badInput("the world is closed", "open it again"));
  }

  #take(reply: Reply): void {
    const caller = this.#waiting.shift();
    this.#thread.setBusy(this.#waiting.length > 0);
    if ("status" in reply) caller?.reject(new KarstError(reply.status, reply.message));
    else caller?.resolve(reply.value);
    for (const text of reply.warnings) this.onWarning(text);
  }

  #stop(why: KarstError): void {
    this.#end ??= why;
    this.#thread.stop();
    for (const caller of this.#waiting.splice(0)) caller.reject(why);
  }
}

/** Options as the worker takes them. */
export function sent<Given extends { seed?: number | bigint; onWarning?: unknown }>({
  seed,
  onWarning: _,
  ...rest
}: Given): Sent<Given> {
  if (seed === undefined) return rest;
  if (
    typeof seed === "bigint"
      ? seed < -(2n ** 63n) || seed >= 2n ** 64n
      : !Number.isSafeInteger(seed)
  )
    throw badInput(
      `\`seed\` is ${JSON.stringify(String(seed))}`,
      "give a whole number, or past 2^53 a bigint of 64 bits",
    );
  return { ...rest, seed: BigInt.asIntN(64, BigInt(seed)) };
}
