// Flies a fixed path over a preset, and shows what the frames took.
import { ask } from "./dom";
import type { Game } from "./game";
import type { News } from "./messages";

const START = { x: 720, z: 470 };
const METRES_A_SECOND = 20;
const METRES_ABOVE = 12;
/** Between the points at which the ground's height is asked. */
const STRIDE = 40;

function spreadOf(values: number[]): Record<"median" | "p99" | "worst", number> {
  const sorted = values.toSorted((a, b) => a - b);
  const at = (part: number) =>
    Number((sorted[Math.floor(part * (sorted.length - 1))] ?? 0).toFixed(2));
  return { median: at(0.5), p99: at(0.99), worst: at(1) };
}

function deviceOf(gl: WebGL2RenderingContext): string {
  return gl.getParameter(
    gl.getExtension("WEBGL_debug_renderer_info")?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER,
  );
}

async function heightsAlong(game: Game, metres: number): Promise<number[]> {
  const points = Array.from({ length: Math.ceil(metres / STRIDE) + 2 }, (_, i) =>
    game.run(`surface ${START.x + i * STRIDE} ${START.z}`),
  );
  const ground = (await Promise.all(points))
    .map((text) => JSON.parse(text))
    .map(({ height, water }) => Math.max(height, water ?? height));
  return ground.map((_, i) => Math.max(...ground.slice(Math.max(i - 1, 0), i + 2)) + METRES_ABOVE);
}

export function benchPreset(url: URL): string {
  return url.searchParams.get("world")?.trim().toLowerCase() ?? "overworld";
}

/** `?bench=METRES` sets its length. */
export async function runBench(game: Game, url: URL): Promise<void> {
  const asked = url.searchParams.get("bench");
  const metres = Math.min(Math.max(Number(asked) || 600, STRIDE), 100_000);
  const heights = await heightsAlong(game, metres);
  const frames: number[] = [];
  const engine: number[] = [];
  const jobs: number[] = [];
  const noteJobs = (milliseconds: number) => void jobs.push(milliseconds);
  const memory: number[] = [];
  const most = { draws: 0, triangles: 0 };
  let [flown, scale] = [0, 1];
  await new Promise<void>((resolve) => {
    const fly = (news: News, milliseconds: number) => {
      if (flown > 0) {
        frames.push(game.seconds * 1000);
        engine.push(milliseconds);
      }
      memory[Math.floor(flown / 1000)] = Math.round(game.engine.memoryBytes / 1e6);
      most.draws = Math.max(most.draws, news.draws);
      most.triangles = Math.max(
        most.triangles,
        news.triangles * (game.isInVr ? 2 : 1) + news.shadowTriangles,
      );
      scale = Math.min(scale, news.scale);
      flown += METRES_A_SECOND * Math.min(game.seconds, 0.25);
      if (flown >= metres) {
        game.listeners.delete(fly);
        game.workListeners.delete(noteJobs);
        return resolve();
      }
      const [before = 0, after = 0] = heights.slice(Math.floor(flown / STRIDE));
      const height = before + (after - before) * ((flown / STRIDE) % 1);
      game.engine.call("flyTo", { place: [START.x + flown, height, START.z, 90, -10] });
    };
    game.listeners.add(fly);
    game.workListeners.add(noteJobs);
  });

  const usual = spreadOf(frames).median;
  const result = {
    device: deviceOf(game.gl),
    browser: navigator.userAgent,
    quality: game.engine.call("settings", {}).switches.vr_standalone ? "standalone" : "desktop",
    vr: game.isInVr,
    pixels: [game.canvas.width, game.canvas.height],
    least_scale: Number(scale.toFixed(2)),
    workers: game.engine.threads,
    world: benchPreset(url),
    metres,
    frames_a_second: Math.round((1000 * frames.length) / frames.reduce((sum, one) => sum + one, 0)),
    frame_ms: spreadOf(frames),
    late_frames: `${frames.filter((one) => one > 1.5 * usual).length} of ${frames.length}`,
    main_thread_ms: spreadOf(engine),
    ...(game.engine.threads === 0 && { jobs_between_frames_ms: spreadOf(jobs) }),
    most_draws: most.draws,
    most_triangles: most.triangles,
    memory_mb_by_km: memory,
  };
  const text = `{${Object.entries(result).map(([key, value]) => `\n"${key}": ${JSON.stringify(value)}`)}\n}`;
  game.engine.call("announce", {
    text: `${result.frames_a_second} frames a second. The page has the rest.`,
  });
  if ((await ask(`${result.frames_a_second} frames a second`, text, ["Copy", "Close"])) === "Copy")
    await navigator.clipboard?.writeText(text);
}
