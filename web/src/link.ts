// A recipe in a link's fragment, which no server sees: deflated, in URL-safe base 64.
import { Failure } from "./messages";

/** As the engine's own limit. */
export const MAX_RECIPE_BYTES = 1 << 20;

export async function linkTo(recipe: string, seed: string): Promise<string> {
  const packed = new Blob([recipe]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const text = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  const url = new URL(location.pathname, location.href);
  if (seed) url.searchParams.set("seed", seed);
  url.hash = `recipe=${text.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
  return url.href;
}

/** A stranger may have made it, so it unpacks no further than the limit. */
export async function recipeIn(packed: string): Promise<string> {
  let size = 0;
  const limiter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      size += chunk.length;
      if (size > MAX_RECIPE_BYTES) throw new RangeError();
      output.enqueue(chunk);
    },
  });
  try {
    const bytes = Uint8Array.from(
      atob(packed.replaceAll("-", "+").replaceAll("_", "/")),
      (letter) => letter.charCodeAt(0),
    );
    return await new Response(
      new Blob([bytes])
        .stream()
        .pipeThrough(new DecompressionStream("deflate"))
        .pipeThrough(limiter),
    ).text();
  } catch {
    throw size > MAX_RECIPE_BYTES
      ? new Failure("the link's recipe is over 1 MiB", "ask its sender for a shorter one")
      : new Failure("the link's recipe is damaged or cut short", "copy the whole of the link");
  }
}
