// From an address or a file to a world in the engine's memory.
import { ask, showProgress } from "./dom";
import { Engine } from "./engine";
import { importFile } from "./importing";
import { isInvitation } from "./joining";
import { MAX_RECIPE_BYTES, recipeIn } from "./link";
import { Failure, type Source } from "./messages";
import { Mirror } from "./mirror";
import { blocksOf, listWorlds, lockWorld, newWorld, readWorld, writeWorld } from "./store";

const WORLD = "/world/world.karst";
const MAX_FILE_BYTES = 256 << 20;

let loading: Promise<Engine> | undefined;

export function loadEngine(): Promise<Engine> {
  loading ??= Engine.load((done) => showProgress("Downloading the game", done));
  return loading;
}

/** Lets the page show that a call which holds it up is about to start. */
export async function announceWork(task: string): Promise<void> {
  showProgress(task);
  await new Promise((resolve) => setTimeout(resolve, 20));
}

export function asksForWorld(url: URL): boolean {
  return (
    ["world", "saved", "bench"].some((key) => url.searchParams.has(key)) ||
    url.hash.startsWith("#recipe=") ||
    isInvitation(url)
  );
}

/** Puts the world that the address names in a file, which is made and stored if it is new. */
export async function prepareWorld(
  engine: Engine,
  url: URL,
): Promise<{ path: string; mirror: Mirror }> {
  const seed = url.searchParams.get("seed")?.trim() ?? "";
  const preset = url.searchParams.get("world")?.trim().toLowerCase();
  const packed = url.hash.slice("#recipe=".length);
  const origin = `${preset ?? `#${packed}`} ${/^[+-]?\d{1,99}$/.test(seed) ? BigInt(seed) : seed}`;
  // With no storage the world is still played, and the mirror says why it is not kept.
  const id =
    url.searchParams.get("saved") ??
    (await listWorlds().catch(() => [])).find(
      (world) => world.origin === origin && !world.isDeleted,
    )?.id;
  let world = newWorld(`${preset ?? "recipe"}${seed && `, seed ${seed}`}`, origin);
  await lockWorld(id ?? world.id);

  engine.files.mkdirTree("/world");
  if (id === undefined) {
    const source: Source =
      preset === undefined ? { recipe: await recipeIn(packed), seed } : { preset, seed };
    engine.call("create", { ...source, path: WORLD });
  } else {
    const stored = await readWorld(id);
    world = stored.world;
    engine.files.writeFile(WORLD, stored.bytes);
  }
  return { path: WORLD, mirror: new Mirror(engine.files, WORLD, world) };
}

/** Makes a stored world of the file, and gives the address that opens it. */
export async function takeFile(file: File): Promise<string> {
  const isRecipe = /\.toml$/i.test(file.name);
  if (file.size > (isRecipe ? MAX_RECIPE_BYTES : MAX_FILE_BYTES))
    throw new Failure(
      `it is over the page's limit of ${isRecipe ? 1 : 256} MiB`,
      "use the karst program on a computer",
      0,
      file.name,
    );
  const engine = await loadEngine();
  await announceWork(`Reading ${file.name}`);
  const { files } = engine;
  const name = file.name.replaceAll("/", "_");
  const [given, made] = [`/import/${name}`, "/import/made/world.karst"];
  files.mkdirTree("/import/made");
  files.writeFile(given, new Uint8Array(await file.arrayBuffer()));
  try {
    const isWorld = /\.karst$/i.test(name);
    let notes: string[] = [];
    if (isWorld) engine.call("verify", { path: given });
    else if (isRecipe) engine.call("create", { recipe: await file.text(), seed: "", path: made });
    else notes = await importFile(engine, given, made);
    const bytes = files.readFile(isWorld ? given : made);
    const world = { ...newWorld(name.replace(/\.[^.]*$/, "")), size: bytes.length };
    await writeWorld(world, blocksOf(bytes));
    if (notes.length > 0)
      await ask(`${file.name} is imported`, notes.join("\n").replaceAll(given, name), ["Play"]);
    return `?saved=${world.id}`;
  } catch (error) {
    throw error instanceof Failure
      ? new Failure(error.cause, error.remedy, error.line, file.name)
      : error;
  } finally {
    for (const path of [given, made]) if (files.analyzePath(path).exists) files.unlink(path);
  }
}

/** Has a file that is dropped anywhere on the page go to `use`. */
export function onDrop(use: (file: File) => void): void {
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    event.preventDefault();
    use(file);
  });
}
