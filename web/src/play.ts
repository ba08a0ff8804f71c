// Opens the world that an address names, and puts the game's parts together.
import { benchPreset, runBench } from "./bench";
import { ask, byId, make, reporting, showProgress } from "./dom";
import { Engine } from "./engine";
import { handOver, makeDownloads, watchDownloads } from "./files/downloads";
import { onDrop, takeFile } from "./files/importing";
import { contextOf, Game, measurePeriod } from "./game";
import { listenToDesk } from "./input/desk";
import { isTouched, listenToTouch } from "./input/touch";
import { askGuest, type Guest, isInvitation, join } from "./joining";
import { offerMicrophone } from "./microphone";
import { keepSite } from "./offline";
import { announceWork, prepareWorld } from "./opening";
import { playSound } from "./sound";
import { offerConsole } from "./ui/console";
import { offerEditor } from "./ui/editor";
import { showHud } from "./ui/hud";
import { offerMap } from "./ui/map";
import { offerPalette } from "./ui/palette";
import { Panes, toggleFullScreen } from "./ui/panes";
import { showParty } from "./ui/party";
import { offerPhotoMode } from "./ui/photo";
import { loadSettings, offerSettings } from "./ui/settings";
import { offersVr, playInVr } from "./xr/session";

declare global {
  interface Window {
    /** Runs a console command in the world that is being played, and gives its answer. */
    karst: { run(command: string): Promise<unknown> };
  }
}

/** With a `guest`, the address is a friend's link. The game downloads while they type their name. */
async function openGame(url: URL, guest?: Promise<Guest>): Promise<Game> {
  const canvas = byId<HTMLCanvasElement>("view");
  const gl = contextOf(canvas);
  const period = measurePeriod();
  const engine = await Engine.load((done) => showProgress("Downloading the game", done));
  performance.mark("downloaded");
  await announceWork("Opening the world");
  loadSettings(engine);
  watchDownloads(engine.files);
  if (guest) await Promise.all([guest, engine.loadFont()]);
  const stored =
    guest || url.searchParams.has("bench") ? undefined : await prepareWorld(engine, url);
  // A phone may take the GPU away while the player waits in another app.
  if (gl.isContextLost())
    await new Promise((resolve) => canvas.addEventListener("webglcontextrestored", resolve));
  engine.drawWith(gl);
  if (guest) {
    await join(engine, url, await guest);
  } else {
    engine.call("open", {
      ...(stored ? { path: stored.path } : { preset: benchPreset(url), seed: "42" }),
      threads: engine.threads,
    });
  }
  document.title = `Karst: ${stored?.mirror.world.name ?? (guest ? "with friends" : "benchmark")}`;
  byId("play").hidden = false;
  const game = new Game(engine, canvas, gl, stored?.mirror);
  period.then((seconds) => Object.assign(game, { period: seconds }));
  return game;
}

async function runCommand(game: Game, command: string): Promise<unknown> {
  const answer = JSON.parse(await game.run(`${command}`));
  if (answer?.saved && answer.file) handOver(game.engine.files, answer.file);
  return answer;
}

/** For the list of worlds: the view as the menu opens, which it does on the way out. */
function keepPictures(game: Game): void {
  let wasPaused = false;
  game.listeners.add(({ draws }) => {
    const { mirror, canvas, isPaused, isInVr } = game;
    // A canvas can be read only in the frame that drew it.
    if (isPaused && !wasPaused && mirror && draws > 0 && !isInVr) {
      const small = make("canvas", { width: 192, height: 108 });
      const zoom = Math.max(small.width / canvas.width, small.height / canvas.height);
      const [width, height] = [canvas.width * zoom, canvas.height * zoom];
      small
        .getContext("2d")
        ?.drawImage(canvas, (small.width - width) / 2, (small.height - height) / 2, width, height);
      mirror.world.picture = small.toDataURL("image/jpeg");
    }
    wasPaused = isPaused;
  });
}

/** Shows progress whenever there is nothing to see, and is fulfilled once there first is. */
function whenPlayable(game: Game): Promise<void> {
  let isCovered = true;
  return new Promise((resolve) => {
    game.listeners.add(({ compiled, loaded }) => {
      // The menu must stay within reach, in case the GPU never comes back.
      if (game.gl.isContextLost()) return showProgress();
      if (compiled < 1) showProgress("Preparing the GPU", compiled);
      else if (loaded < 1) showProgress("Making the land", loaded);
      else if (isCovered) showProgress();
      isCovered = compiled < 1 || loaded < 1;
      if (!isCovered) resolve();
    });
  });
}

/** Gives whether there is a headset. */
async function offerVr(game: Game, panes: Panes): Promise<boolean> {
  if (!(await offersVr())) return false;
  const font = game.engine.loadFont();
  byId("frame-rate-row").hidden = byId("enter-vr").hidden = false;
  byId("enter-vr").onclick = reporting("VR has failed", async () => {
    await playInVr(game, font);
    panes.show("menu");
  });
  return true;
}

async function greet(game: Game, guest?: Guest): Promise<void> {
  const controls = isTouched()
    ? "☰ opens the menu."
    : "Esc opens the menu, which lists the controls.";
  const isKept = guest || (await navigator.storage?.persisted().catch(() => false));
  const warning = guest?.doubtful
    ? `\nYour last ${guest.doubtful} edits may be lost: the page closed before the host had answered.`
    : isKept
      ? ""
      : "\nThe browser may clear this world, and a private window will. The menu can download it.";
  game.engine.call("announce", { text: controls + warning });
}

export async function play(url: URL): Promise<void> {
  const guest = isInvitation(url) ? askGuest() : undefined;
  const opening = openGame(url, guest);
  window.karst = { run: async (command) => runCommand(await opening, command) };
  const game = await opening;
  const panes = new Panes(game);
  listenToDesk(
    game.canvas,
    game.controls,
    () => (panes.current ?? "photo") === "photo" && !document.querySelector("dialog[open]"),
    () => panes.current === "photo",
  );
  listenToTouch(game.canvas, game.controls);
  showHud(game);
  offerPalette(game);
  offerMap(game, panes);
  keepPictures(game);
  makeDownloads(game);
  offerSettings(game);
  offerConsole(game.engine, window.karst.run);
  offerEditor(game);
  offerPhotoMode(game);
  playSound(game);
  if (guest) {
    showParty(game, panes);
    offerMicrophone(game);
    game.keepUpWithFriends();
    game.engine.call("microphone", { on: (await guest).talks });
  }
  byId("full-screen").onclick = toggleFullScreen;
  byId("full-screen").hidden = !document.fullscreenEnabled;
  byId("leave").onclick = () => game.leaveFor(location.pathname);
  byId("download").onclick = reporting("The world cannot be downloaded", () => {
    const name = game.mirror?.world.name.replace(/[^\p{L}\p{N}]+/gu, "-").slice(0, 60);
    return runCommand(game, `save ${name || "world"}.karst`);
  });
  onDrop(
    reporting("The file cannot be opened", async (file: File) =>
      game.leaveFor(await takeFile(file)),
    ),
  );

  await whenPlayable(game);
  performance.mark("playable");
  game.canvas.focus();
  const hasHeadset = await offerVr(game, panes);
  if (url.searchParams.has("bench")) {
    if (
      hasHeadset &&
      (await ask(
        "Where shall it measure?",
        "The view flies by itself for half a minute, which in VR may make you queasy.",
        ["On the page", "In VR"],
      )) === "In VR"
    )
      byId("enter-vr").click();
    await runBench(game, url);
  } else {
    await greet(game, await guest);
  }
  // That would take the host's uplink from the players.
  if (!guest) await keepSite();
}
