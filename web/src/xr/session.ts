// A WebXR session, which takes the frames over from the page until it ends.
import { preferences } from "../dom";
import type { Game } from "../game";
import { Failure } from "../messages";
import { makeEyeLayer, multiviewOf } from "./layers";
import { sourceOf, trackingOf } from "./tracking";

export async function offersVr(): Promise<boolean> {
  return (await navigator.xr?.isSessionSupported("immersive-vr").catch(() => false)) ?? false;
}

async function chooseFrameRate(session: XRSession): Promise<void> {
  const wanted = Number(preferences.get("frame rate") ?? 72);
  const [nearest] = [...(session.supportedFrameRates ?? [])].sort(
    (a, b) => Math.abs(a - wanted) - Math.abs(b - wanted),
  );
  if (nearest) await session.updateTargetFrameRate(nearest).catch(() => {});
}

async function run(session: XRSession, game: Game): Promise<() => void> {
  await game.gl.makeXRCompatible();
  const layer = makeEyeLayer(session, game.gl);
  const floor = await session.requestReferenceSpace("local-floor").catch(() => undefined);
  const space = floor ?? (await session.requestReferenceSpace("local"));
  chooseFrameRate(session);
  let recentred = false;
  let wasHidden = true;
  let scale = 1;
  space.addEventListener("reset", () => {
    recentred = true;
  });
  // A headset that is taken off gets no more frames, and may be off for good.
  session.addEventListener("visibilitychange", () => {
    wasHidden ||= session.visibilityState === "hidden";
    if (session.visibilityState !== "visible") game.saveSoon();
  });

  const onFrame = (time: number, frame: XRFrame) => {
    session.requestAnimationFrame(onFrame);
    const pose = frame.getViewerPose(space);
    const viewer = pose?.views.length === 2 ? pose : undefined;
    for (const view of viewer?.views ?? []) view.requestViewportScale?.(scale);
    const { framebuffer, ...target } = layer.targetFor(viewer?.views ?? []);
    // While it was off it may have been carried anywhere, so the first frame after only finds it.
    const attended = session.visibilityState === "visible" && !wasHidden;
    const headset = {
      ...trackingOf(frame, space, viewer),
      attended,
      floor: floor !== undefined,
      recentred,
    };
    const news = game.step(
      time,
      { ...target, framebuffer: game.engine.nameOf(framebuffer) },
      1 / (session.frameRate || 72),
      headset,
    );
    recentred &&= !viewer;
    wasHidden &&= !viewer;
    // A layer does not outlast its context.
    if (!layer.finish(!!news) || !news || game.gl.isContextLost())
      return void session.end().catch(() => {});
    scale = news.scale;
    for (const { side, strength, seconds } of news.buzzes)
      sourceOf(session, side)?.gamepad?.hapticActuators?.[0]?.pulse(strength, seconds * 1000);
    if (news.leavesVr) session.end().catch(() => {});
  };
  session.requestAnimationFrame(onFrame);
  return layer.dispose;
}

/** Call it from a press. It is fulfilled once the player has left VR. */
export async function playInVr(game: Game, font: Promise<void>): Promise<void> {
  const optionalFeatures = ["local-floor", ...(multiviewOf(game.gl) ? ["layers"] : [])];
  const session = await navigator.xr
    ?.requestSession("immersive-vr", { optionalFeatures })
    .catch((error) => {
      throw new Failure(
        `the browser would not start VR (${error.message})`,
        "allow this site to use VR, and check that the headset is on",
      );
    });
  if (!session) return;
  const ended = new Promise((resolve) => session.addEventListener("end", resolve));
  game.isInVr = true;
  try {
    await font;
    const dispose = await run(session, game);
    await ended;
    dispose();
  } finally {
    game.isInVr = false;
    session.end().catch(() => {});
  }
}
