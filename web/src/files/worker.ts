// A Web Worker with an engine of its own, which does one job and is then ended.
import { Engine } from "../engine";
import { Failure, type Fault } from "../messages";
import { blocksOf, newWorld, writeWorld } from "../store";

/** What a heightmap does not say of itself. Each may be empty. */
export type Layout = Record<"encoding" | "spacing" | "size", string>;

/** Makes a stored world of a world, a recipe, or a file to import. */
async function store(engine: Engine, { file, layout }: { file: File; layout: Layout }) {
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
  await writeWorld(world, blocksOf(bytes));
  return { id: world.id, notes: notes.map((note) => note.replaceAll(given, name)) };
}

/** Gives the file, in the format that `name` ends with. */
async function saveModel(engine: Engine, { bytes, name }: { bytes: Uint8Array; name: string }) {
  const [file, path] = ["/clipboard", `/tmp/${name}`];
  engine.files.writeFile(file, bytes);
  engine.call("saveModel", { file, path });
  return new Blob([engine.files.readFile(path)]);
}

const jobs = { store, saveModel };
export type Jobs = typeof jobs;
export type Outcome<Result> = { result: Result } | { fault: Fault };

/** Each job's argument is checked against its type where it is sent. */
self.onmessage = async ({
  data,
}: MessageEvent<{ page: string; job: keyof Jobs; given: never }>) => {
  let outcome: Outcome<unknown>;
  try {
    const engine = await Engine.start(0, () => {}, data.page);
    outcome = { result: await jobs[data.job](engine, data.given) };
  } catch (error) {
    const failure = error instanceof Failure ? error : new Failure(`${error}`, "try it again");
    outcome = { fault: failure.fault };
  }
  postMessage(outcome);
};
