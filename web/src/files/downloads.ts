// Whatever the game writes for the player, such as a photo or a copy of the world, is a download.
import { offerDownload } from "./dom";
import type { Files } from "./engine";

export const PHOTOS = "/home/karst/screenshots";
const FOLDERS = ["/downloads", PHOTOS];

export function handOver(files: Files, path: string): void {
  if (!files.analyzePath(path).exists) return;
  offerDownload(path.replace(/.*\//, ""), files.readFile(path));
  files.unlink(path);
}

export function watchDownloads(files: Files): void {
  for (const folder of FOLDERS) files.mkdirTree(folder);
  files.chdir("/downloads");
  setInterval(() => {
    for (const folder of FOLDERS) {
      // A file is hidden until it is whole.
      for (const name of files.readdir(folder))
        if (!name.startsWith(".")) handOver(files, `${folder}/${name}`);
    }
  }, 500);
}
