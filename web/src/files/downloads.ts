// Whatever the game writes for the player, such as a photo or a copy of the world, is a download.
import { offerDownload } from "../dom";
import type { Engine, Files } from "../engine";
import type { Game } from "../game";
import { Failure } from "../messages";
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
export function makeDownloads({ engine, keepers, mirror }: Game): void {
  function saveModel(file: string, name: string): Promise<Blob> {
    const bytes = engine.files.readFile(file);
    engine.files.unlink(file);
    return inWorker("saveModel", { bytes, name });
  }

  async function copyWorld(): Promise<Blob> {
    const { file, revision } = await inWorker("copyWorld", mirror?.world.id ?? "");
    if (revision > (mirror?.world.revision ?? 0))
      throw new Failure("the stored world has been changed from elsewhere", "close the other tab");
    return file;
  }

  keepers.add(({ downloads = [] }) => {
    for (const { id, name, model } of downloads)
      (model ? saveModel(model, nameOf(name)) : copyWorld())
        .then((file) => offerDownload(nameOf(name), file))
        .catch((error: Failure) => error.fault)
        .then((failure) => engine.call("downloaded", { id, failure: failure ?? null }));
  });
}
