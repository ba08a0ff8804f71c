// A Web Worker that does one job, most often with an engine of its own, and is then ended.
import { Engine } from "../engine";
import { type Decoding, Failure, type Fault } from "../messages";
import { blocksOf, newWorld, readWorld, writeWorld } from "../store";

/** What a heightmap does not say of itself. Each may be empty. */
export type Layout = Record<"encoding" | "spacing" | "size", string>;

type StartEngine = () => Promise<Engine>;

/** Makes a stored world of a world, a recipe, or a file to import. */
async function store(start: StartEngine, { file, layout }: { file: File; layout: Layout }) {
  const engine = await start();
  const name = file.name.replaceAll("/", "_");
  const [given, made] = [`/import/${name}`, "/import/made/world.karst"];
  engine.files.mkdirTree("/import/made");
  engine.files.writeFile(given, new Uint8Array(await file.arrayBuffer()));
  const isWorld = /\.karst$/i.test(name);
  let notes: string[] = [];
  if (isWorld) engine.call("verify", { path: given });
  else if (/\.toml$/i.test(name))
    engine.call("create", { recipe: await file.text(), seed: "", path: made });
  else notes = engine.call("import", { file: given, path: made, ...layout });
  const bytes = engine.files.readFile(isWorld ? given : made);
  const world = { ...newWorld(name.replace(/\.[^.]*$/, "")), size: bytes.length };
  // That is no fault of the file's, or of how it was read.
  const refusal = await writeWorld(world, blocksOf(bytes)).then(
    () => undefined,
    (failure: Failure) => failure.fault,
  );
  return { id: world.id, refusal, notes: notes.map((note) => note.replaceAll(given, name)) };
}

/** Gives the file, in the format that `name` ends with. */
async function saveModel(start: StartEngine, { bytes, name }: { bytes: Uint8Array; name: string }) {
  const engine = await start();
  const [file, path] = ["/clipboard", `/tmp/${name}`];
  engine.files.writeFile(file, bytes);
  engine.call("saveModel", { file, path });
  return new Blob([engine.files.readFile(path)]);
}

async function copyWorld(_: StartEngine, id: string) {
  const { world, bytes } = await readWorld(id);
  return { file: new Blob([bytes]), revision: world.revision };
}

/** Gives the bytes that `changeRecipe` takes as decoded. */
async function decodeFiles(start: StartEngine, given: Decoding<{ blob: Blob }> & { text: string }) {
  const engine = await start();
  const files = [];
  for (const [number, { name, blob }] of given.files.entries()) {
    const path = `/tmp/${number}`;
    engine.files.writeFile(path, new Uint8Array(await blob.arrayBuffer()), { canOwn: true });
    files.push({ name, path });
  }
  engine.call("decodeFiles", { ...given, files, path: "/tmp/decoded" });
  return engine.files.readFile("/tmp/decoded").buffer;
}

const jobs = { store, saveModel, copyWorld, decodeFiles };
export type Jobs = typeof jobs;
export type Outcome<Result> = { result: Result } | { fault: Fault };

/** Each job's argument is checked against its type where it is sent. */
self.onmessage = async ({
  data,
}: MessageEvent<{ page: string; job: keyof Jobs; given: never }>) => {
  try {
    const result = await jobs[data.job](() => Engine.start(0, () => {}, data.page), data.given);
    postMessage({ result }, { transfer: result instanceof ArrayBuffer ? [result] : [] });
  } catch (error) {
    const failure = error instanceof Failure ? error : new Failure(`${error}`, "try it again");
    postMessage({ fault: failure.fault });
  }
};
