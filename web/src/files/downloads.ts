// Whatever the game writes for the player, such as a photo or a copy of the world, is a download.
import { offerDownload } from "../dom";
import type { Engine, Files } from "../engine";
import type { Game } from "../game";
import type { Failure } from "../messages";
import { inWorker } from "./jobs";

export const PHOTOS = "/home/karst/screenshots";
const FOLDERS = ["/downloads", PHOTOS];

const nameOf = (path: string) => path.replace(/.*\//, "");

export function handOver(files: Files, path: string): void {
  if (!files.analyzePath(path).exists) return;
  offerDownload(nameOf(path), files.readFile(path));
  files.unlink(path);
}

function handAllOver(files: Files): void {
  for (const folder of FOLDERS) {
    // A file is hidden until it is whole.
    for (const name of files.readdir(folder))
      if (!name.startsWith(".")) handOver(files, `${folder}/${name}`);
  }
}

export function watchDownloads(files: Files): void {
  for (const folder of FOLDERS) files.mkdirTree(folder);
  files.chdir("/downloads");
  setInterval(() => handAllOver(files), 500);
}

/** Before the page is left. */
export async function finishPhotos(engine: Engine): Promise<void> {
  while (engine.call("hasUnsavedPhotos", {})) await new Promise(requestAnimationFrame);
  handAllOver(engine.files);
}

/** Those that the console's `save` hands to the page. */
export function saveModels({ engine, keepers }: Game): void {
  async function save(file: string, name: string): Promise<void> {
    const bytes = engine.files.readFile(file);
    engine.files.unlink(file);
    const failure = await inWorker("saveModel", { bytes, name }).then(
      (model) => offerDownload(name, model),
      (error: Failure) => error.fault,
    );
    engine.call("modelSaved", { file, failure: failure ?? null });
  }
  keepers.add(({ models = [] }) => {
    for (const { file, name } of models) save(file, nameOf(name));
  });
}
