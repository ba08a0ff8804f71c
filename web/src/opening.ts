// From an address or a file to a world in the engine's memory.
import { showProgress } from "./dom";
import type { Engine } from "./engine";
import { keepRoom } from "./files/room";
import { isInvitation } from "./joining";
import { recipeIn } from "./link";
import type { Source } from "./messages";
import { Mirror } from "./mirror";
import { listWorlds, lockWorld, newWorld, readWorld } from "./store";

const WORLD = "/world/world.karst";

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
    engine.files.writeFile(WORLD, stored.bytes, { canOwn: true });
  }
  keepRoom(engine.files, WORLD);
  return { path: WORLD, mirror: new Mirror(engine.files, WORLD, world) };
}
