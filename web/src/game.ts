// The game's frames, on the page or in a headset, and its console.
import { ask, messageOf } from "./dom";
import type { Engine } from "./engine";
import { ControlState } from "./input/controls";
import { Gamepads } from "./input/gamepad";
import { Failure, type Headset, type News, type Target } from "./messages";
import type { Mirror } from "./mirror";

/** Pixels on a phone are finer than its GPU can fill. */
const MAX_PIXEL_RATIO = 2;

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
  return gl;
}

export class Game {
  readonly controls = new ControlState();
  /** Each hears of every frame, and of the milliseconds that the engine took over it. */
  readonly listeners = new Set<(news: News, milliseconds: number) => void>();
  steers = true;
  isPaused = false;
  isInVr = false;
  /** Seconds that the last frame came after the one before. */
  seconds = 0;

  private readonly gamepads = new Gamepads(this.controls);
  private readonly awaiting: { resolve(answer: string): void; reject(error: Failure): void }[] = [];
  private lastTime?: number;
  private hasStopped = false;

  /** The engine must have opened a world. One that is thrown away has no mirror. */
  constructor(
    readonly engine: Engine,
    readonly canvas: HTMLCanvasElement,
    readonly gl: WebGL2RenderingContext,
    readonly mirror?: Mirror,
  ) {
    canvas.addEventListener("webglcontextlost", (event) => {
      // That asks for it to be restored.
      event.preventDefault();
      engine.call("loseContext", {});
    });
    canvas.addEventListener("webglcontextrestored", () => {
      engine.drawWith(gl);
      engine.call("restoreContext", {});
    });
    document.addEventListener("visibilitychange", () => document.hidden && this.saveSoon());
    addEventListener("beforeunload", (event) => {
      this.saveSoon();
      if (typeof mirror?.state === "object" && !this.isLeaving) event.preventDefault();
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
      for (const buzz of this.step(time, target, 1 / 60)?.buzzes ?? []) this.gamepads.rumble(buzz);
    };
    requestAnimationFrame(onFrame);
  }

  private isLeaving = false;

  /** Gives nothing once the game has stopped. `time` is in milliseconds, and `period` in seconds. */
  step(time: number, target: Target, period: number, headset?: Headset): News | undefined {
    if (this.hasStopped) return;
    this.seconds = Math.max(time - (this.lastTime ?? time), 0) / 1000;
    this.lastTime = time;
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
    }
    const milliseconds = performance.now() - started;
    for (const answer of news.answers) {
      const asker = this.awaiting.shift();
      if ("error" in answer) asker?.reject(Failure.of(answer.error));
      else asker?.resolve(answer.result);
    }
    for (const listener of this.listeners) listener(news, milliseconds);
    return news;
  }

  private async stop(error: unknown): Promise<void> {
    this.hasStopped = true;
    const asking = ask("The game has stopped", messageOf(error), ["Load it again"]);
    if (error instanceof Failure) this.saveSoon();
    await asking;
    location.reload();
  }

  /** A console command's answer, as JSON. It comes with a later frame. */
  run(command: string): Promise<string> {
    this.engine.call("run", { command });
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
