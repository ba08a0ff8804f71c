import { ask, byId, messageOf, showProgress } from "./dom";
import { showHome } from "./home";
import { isInvitation } from "./joining";
import { Failure } from "./messages";
import { keepSite, reloadsForThreads } from "./offline";
import { asksForWorld } from "./opening";
import { play } from "./play";

/** A module whose one function has an instruction of SIMD in a block that may catch. */
// biome-ignore format: a section to a line
const PROBE = new Uint8Array([
  0, 97, 115, 109, 1, 0, 0, 0,
  1, 4, 1, 96, 0, 0,
  3, 2, 1, 0,
  10, 13, 1, 11, 0, 6, 64, 65, 0, 253, 15, 26, 25, 11, 11,
]);

function checkBrowser(): void {
  const remedy = "update it, or use a current Chrome, Edge, Firefox or Safari";
  if (typeof WebAssembly !== "object" || !WebAssembly.validate(PROBE))
    throw new Failure(
      "this browser lacks WebAssembly with SIMD and exceptions, or has it turned off",
      remedy,
    );
  if (typeof DecompressionStream !== "function")
    throw new Failure("this browser cannot unpack the game", remedy);
}

async function start(url: URL): Promise<void> {
  if (!asksForWorld(url)) {
    showHome();
    return keepSite();
  }
  showProgress("Starting");
  checkBrowser();
  if (!(await reloadsForThreads())) await play(url);
}

// Only the fragment changes when another recipe's link is opened in this tab.
addEventListener("hashchange", () => location.reload());

start(new URL(location.href)).catch(async (error) => {
  byId("play").hidden = true;
  const choices = [
    ...(isInvitation(new URL(location.href)) ? ["Try again"] : []),
    "Go to the start page",
  ];
  if ((await ask("Karst cannot start", messageOf(error), choices)) === "Try again")
    location.reload();
  else location.assign(location.pathname);
});
