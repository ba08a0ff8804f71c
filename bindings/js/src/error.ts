const codes = [undefined, "failed", "bad-input", "out-of-memory", "bug"] as const;
export const [FAILED, BAD_INPUT, BUG] = [1, 2, 4];

/** What every failed call rejects with. After "bad-input", nothing has changed. */
export class KarstError extends Error {
  override readonly name = "KarstError";
  readonly code: NonNullable<(typeof codes)[number]>;
  readonly remedy: string;

  /** As the C API gives them. */
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(
      message
        .replace("pass what karst/karst.h asks for", "correct that argument")
        .replace("KARST_RECORD_EDITS", "recordEdits"),
    );
    this.code = codes[status] ?? "failed";
    this.remedy = this.message.split("\n  fix: ")[1] ?? "";
  }
}

export function badInput(cause: string, remedy: string): KarstError {
  return new KarstError(BAD_INPUT, `${cause}\n  fix: ${remedy}`);
}
