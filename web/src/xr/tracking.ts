// From WebXR's poses and gamepads to what the game's VR controller takes.
import type { Hand, Headset, Pose } from "../messages";

function poseOf({ position: p, orientation: q }: XRRigidTransform): Pose {
  return [p.x, p.y, p.z, q.x, q.y, q.z, q.w];
}

/** Of the angles to the left, right, bottom and top. */
function tangentsOf(projection: Float32Array): number[] {
  const at = (i: number) => projection[i] ?? 0;
  return [(at(8) - 1) / at(0), (at(8) + 1) / at(0), (at(9) - 1) / at(5), (at(9) + 1) / at(5)];
}

export function sourceOf(session: XRSession, side: number): XRInputSource | undefined {
  const sources = [...session.inputSources].filter((source) => source.gamepad);
  // A lone controller that is for neither hand serves as the right one.
  const handed = (handedness: XRHandedness) =>
    sources.find((source) => source.handedness === handedness);
  return side === 0 ? handed("left") : (handed("right") ?? handed("none"));
}

function handOf(frame: XRFrame, space: XRReferenceSpace, source?: XRInputSource): Hand | null {
  if (!source?.gamepad) return null;
  // The layout is WebXR's standard one: a touchpad's axes come before a stick's.
  const { buttons, axes } = source.gamepad;
  const isDown = (i: number) => buttons[i]?.pressed ?? false;
  const first = axes.length >= 4 ? 2 : 0;
  const aim = frame.getPose(source.targetRaySpace, space);
  return {
    aim: aim ? poseOf(aim.transform) : null,
    stick: axes.length >= 2 ? [axes[first] ?? 0, -(axes[first + 1] ?? 0)] : null,
    stickPressed: isDown(first === 2 ? 3 : 2),
    trigger: isDown(0),
    squeeze: isDown(1),
    lower: isDown(4),
    upper: isDown(5),
  };
}

export function trackingOf(
  frame: XRFrame,
  space: XRReferenceSpace,
  viewer?: XRViewerPose,
): Pick<Headset, "head" | "eyes" | "hands"> {
  return {
    head: viewer ? poseOf(viewer.transform) : null,
    eyes:
      viewer?.views.map((view) => ({
        pose: poseOf(view.transform),
        tangents: tangentsOf(view.projectionMatrix),
      })) ?? [],
    hands: [0, 1].map((side) => handOf(frame, space, sourceOf(frame.session, side))),
  };
}
