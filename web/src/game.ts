// The game's frames, on the page or in a headset, and its console.
import { ask, messageOf, offerDownload } from "./dom";
import type { Engine } from "./engine";
import { withDecoded } from "./files/decoding";
import { finishPhotos } from "./files/downloads";
import { ControlState } from "./input/controls";
import { Gamepads } from "./input/gamepad";
import {
  Failure,
  type Findings,
  type Headset,
  type News,
  type RecipeAnswer,
  type Target,
} from "./messages";
import type { Mirror } from "./mirror";
import { resetGraphicsSettings } from "./ui/settings";

/** Pixels on a phone are finer than its GPU can fill. */
const MAX_PIXEL_RATIO = 2;
/** Jobs start only in this first part of a frame's time, as the last may run on for a while. */
const WORKING_PART = 0.4;
const LATE_MILLISECONDS = 30;
const SELDOM_MILLISECONDS = 100;
const STOPPED_MILLISECONDS = 1000;

export function contextOf(canvas: HTMLCanvasElement): WebGL2RenderingContext {
  const gl = canvas.getContext("webgl2", {
    alpha: false,
    antialias: false,
    powerPreference: "high-performance",
  });
  if (!gl)
    throw new Failure(
      "this browser has no WebGL 2, or has it turned off",
      "turn on its graphics acceleration, or update the GPU's driver",
    );
  // That asks for it to be restored.
  canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
  return gl;
}

/** Seconds that a frame should take: a 60th, or more where the browser is saving power. */
export async function measurePeriod(): Promise<number> {
  const times: number[] = [];
  while (times.length < 8) times.push(await new Promise(requestAnimationFrame));
  const shortest = Math.min(...times.slice(1).map((time, i) => time - (times[i] ?? 0)));
  return Math.min(Math.max(shortest / 1000, 1 / 60), 1 / 30);
}

export class Game {
  readonly controls = new ControlState();
  /** Each hears of every frame, and of the milliseconds that the engine took over it. */
  readonly listeners = new Set<(news: News, milliseconds: number) => void>();
  /** These also hear of what happens between late frames, and while the page is hidden. */
  readonly keepers = new Set<(news: News) => void>();
  /** Each hears of the milliseconds that jobs took on this thread after a frame. */
  readonly workListeners = new Set<(milliseconds: number) => void>();
  steers = true;
  isPaused = false;
  isInVr = false;
  /** As from measurePeriod. */
  period = 1 / 60;
  /** Seconds that the last frame came after the one before. */
  seconds = 0;
  /** The latest change of recipe, which may be with a Web Worker. Commands such as `save` follow it. */
  applying: Promise<unknown> = Promise.resolve();

  private readonly gamepads = new Gamepads(this.controls);
  private readonly awaiting: { resolve(answer: string): void; reject(error: Failure): void }[] = [];
  /** A message is the soonest task after a frame, which the browser has shown by then. */
  private readonly afterFrame = new MessageChannel();
  private lastTime?: number;
  private steppedAt = 0;
  hasStopped = false;
  private isLeaving = false;

  /** The engine must have opened a world. One that is thrown away has no mirror. */
  constructor(
    readonly engine: Engine,
    readonly canvas: HTMLCanvasElement,
    readonly gl: WebGL2RenderingContext,
    readonly mirror?: Mirror,
  ) {
    canvas.addEventListener("webglcontextlost", () => {
      engine.call("loseContext", {});
      engine.call("announce", { text: "Waiting for the browser to give the GPU back" });
    });
    canvas.addEventListener("webglcontextrestored", () => {
      engine.drawWith(gl);
      engine.call("restoreContext", {});
      engine.call("announce", { text: "" });
    });
    this.afterFrame.port1.onmessage = ({ data }) => this.workUntil(data);
    // With no threads the saver works after frames, and a page that is covered gets few or none.
    const workWithoutFrames = () => {
      const now = performance.now();
      if (now - this.steppedAt > SELDOM_MILLISECONDS) this.workUntil(now);
    };
    if (mirror && engine.threads === 0) setInterval(workWithoutFrames, SELDOM_MILLISECONDS / 2);
    document.addEventListener("visibilitychange", () => document.hidden && this.saveSoon());
    addEventListener("beforeunload", (event) => {
      if (typeof mirror?.state === "object" && !this.isLeaving) event.preventDefault();
      if (!this.hasStopped) this.saveSoon();
    });

    const target: Target = { kind: "screen", framebuffer: 0, viewports: [] };
    let size = canvas.getBoundingClientRect();
    new ResizeObserver(() => {
      size = canvas.getBoundingClientRect();
    }).observe(canvas);
    const onFrame = (time: number) => {
      requestAnimationFrame(onFrame);
      if (this.isInVr) return;
      const ratio = Math.min(devicePixelRatio, MAX_PIXEL_RATIO);
      const [width, height] = [Math.round(size.width * ratio), Math.round(size.height * ratio)];
      if (canvas.width !== width || canvas.height !== height)
        Object.assign(canvas, { width, height });
      target.viewports = [[0, 0, width, height]];
      this.gamepads.poll();
      for (const buzz of this.step(time, target, this.period)?.buzzes ?? [])
        this.gamepads.rumble(buzz);
    };
    requestAnimationFrame(onFrame);
  }

  /** Gives nothing once the game has stopped. `time` is in milliseconds, and `period` in seconds. */
  step(time: number, target: Target, period: number, headset?: Headset): News | undefined {
    if (this.hasStopped) return;
    this.seconds = Math.max(time - (this.lastTime ?? time), 0) / 1000;
    this.lastTime = time;
    // For a browser's profiler.
    console.timeStamp("frame begins");
    const started = performance.now();
    let news: News;
    try {
      const { seconds, steers, isPaused: paused } = this;
      news = this.engine.call("frame", {
        ...this.controls.take(),
        seconds,
        period,
        target,
        steers,
        paused,
        storage: this.mirror?.state ?? true,
        headset,
      });
    } catch (error) {
      // The driver answers nothing once its context is lost, and the event may be yet to come.
      if (!this.gl.isContextLost()) this.stop(error);
      return;
    } finally {
      this.afterFrame.port2.postMessage(started + 1000 * period * WORKING_PART);
    }
    this.steppedAt = performance.now();
    console.timeStamp("frame ends");
    this.pass(news);
    for (const listener of this.listeners) listener(news, this.steppedAt - started);
    return news;
  }

  /** Wakes the workers, or stands in for them. `end` is in milliseconds. */
  private workUntil(end: number): void {
    if (this.hasStopped) return;
    const started = performance.now();
    try {
      this.engine.call("work", { seconds: (end - started) / 1000 });
    } catch (error) {
      this.stop(error);
    }
    const milliseconds = performance.now() - started;
    for (const listener of this.workListeners) listener(milliseconds);
  }

  /** In a shared world, friends go on moving and talking while this page has no frames. */
  keepUpWithFriends(): void {
    let last = performance.now();
    setInterval(() => {
      const now = performance.now();
      const [gap, seconds] = [now - this.steppedAt, (now - last) / 1000];
      last = now;
      if (this.hasStopped || gap < LATE_MILLISECONDS) return;
      try {
        this.pass(this.engine.call("idle", { seconds: gap > STOPPED_MILLISECONDS ? seconds : 0 }));
      } catch (error) {
        this.stop(error);
      }
    }, 20);
  }

  private pass(news: News): void {
    for (const answer of news.answers) {
      const asker = this.awaiting.shift();
      if ("error" in answer) asker?.reject(Failure.of(answer.error));
      else asker?.resolve(answer.result);
    }
    for (const keeper of this.keepers) keeper(news);
  }

  private async stop(error: unknown): Promise<void> {
    this.hasStopped = true;
    // After any other error the engine is not to be called again.
    if (error instanceof Failure) this.saveSoon();
    const choices = ["Load it again", "Load it with the lightest graphics", "Download the world"];
    for (;;) {
      const choice = choices.indexOf(await ask("The game has stopped", messageOf(error), choices));
      const bytes = this.mirror?.wholeFile();
      if (choice === 2 && bytes) offerDownload("rescued.karst", bytes);
      if (choice === 1) resetGraphicsSettings();
      if (choice === 0 || choice === 1) return location.reload();
    }
  }

  /** A console command's answer, as JSON. It comes with a later frame. */
  async run(command: string): Promise<string> {
    await this.applying;
    this.engine.call("run", { command });
    return this.nextAnswer();
  }

  /** Unless it `applies`, the text is only checked. The last must have been answered. */
  async changeRecipe(text: string, applies: boolean): Promise<Findings> {
    const attempt = async (decoded?: string): Promise<RecipeAnswer> => {
      this.engine.call("changeRecipe", { text, applies, decoded });
      return JSON.parse(await this.nextAnswer());
    };
    let answer = await attempt();
    if ("undecoded" in answer)
      answer = await withDecoded(this.engine, text, answer.undecoded, attempt);
    if ("undecoded" in answer)
      throw new Failure("its files could not be read", "load the page again");
    return answer;
  }

  private nextAnswer(): Promise<string> {
    return new Promise((resolve, reject) => this.awaiting.push({ resolve, reject }));
  }

  saveSoon(): void {
    this.engine.call("saveSoon", {});
    this.mirror?.flush();
  }

  /** Goes to that address once all is saved, or once the player has chosen to lose what is not. */
  async leaveFor(address: string): Promise<void> {
    try {
      this.saveSoon();
      await this.run("save");
      await finishPhotos(this.engine);
    } catch (error) {
      if (
        (await ask("The world is not saved", messageOf(error), [
          "Stay",
          "Leave and lose the edits",
        ])) !== "Leave and lose the edits"
      )
        return;
    }
    this.isLeaving = true;
    location.assign(address);
  }
}
