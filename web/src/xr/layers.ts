// Where the eyes are drawn. Both kinds are drawn into directly, or foveation would not work.
import { preferences } from "../dom";
import type { Target, Viewport } from "../messages";

/** How much coarser the rim of the view is shaded, from 0 to 1. */
const FOVEATION = 0.7;
const SAMPLES = 4;

export interface EyeLayer {
  /** This frame's. */
  targetFor(
    views: readonly XRView[],
  ): Omit<Target, "framebuffer"> & { framebuffer: WebGLFramebuffer | null };
  /** After each frame, which has been `drawn` unless the game failed at it. Gives whether to go on. */
  finish(drawn: boolean): boolean;
  dispose(): void;
}

function viewportOf(area?: XRViewport): Viewport {
  return area ? [area.x, area.y, area.width, area.height] : [0, 0, 0, 0];
}

function sideBySide(session: XRSession, gl: WebGL2RenderingContext): EyeLayer {
  // The game's depth is reversed, which the compositor would misread.
  const baseLayer = new XRWebGLLayer(session, gl, {
    antialias: true,
    alpha: false,
    ignoreDepthValues: true,
  });
  baseLayer.fixedFoveation = FOVEATION;
  session.updateRenderState({ baseLayer });
  return {
    targetFor: (views) => ({
      kind: "side_by_side",
      framebuffer: baseLayer.framebuffer,
      viewports: views.map((view) => viewportOf(baseLayer.getViewport(view))),
    }),
    finish: (drawn) => drawn,
    dispose() {},
  };
}

function multiview(
  session: XRSession,
  gl: WebGL2RenderingContext,
  extension: OCULUS_multiview,
): EyeLayer {
  const binding = new XRWebGLBinding(session, gl);
  const layer = binding.createProjectionLayer({
    textureType: "texture-array",
    colorFormat: gl.RGBA8,
    depthFormat: 0,
  });
  layer.fixedFoveation = FOVEATION;
  session.updateRenderState({ layers: [layer] });
  const framebuffer = gl.createFramebuffer();
  let depth: WebGLTexture | null = null;
  let isSound: boolean | undefined;
  return {
    targetFor(views) {
      const [image] = views.map((view) => binding.getViewSubImage(layer, view));
      if (!image) return { kind: "multiview", framebuffer, viewports: [] };
      if (!depth) {
        // On a unit that the engine leaves alone.
        gl.activeTexture(gl.TEXTURE15);
        depth = gl.createTexture();
        gl.bindTexture(gl.TEXTURE_2D_ARRAY, depth);
        gl.texStorage3D(
          gl.TEXTURE_2D_ARRAY,
          1,
          gl.DEPTH_COMPONENT24,
          layer.textureWidth,
          layer.textureHeight,
          2,
        );
      }
      gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
      extension.framebufferTextureMultisampleMultiviewOVR(
        gl.FRAMEBUFFER,
        gl.COLOR_ATTACHMENT0,
        image.colorTexture,
        0,
        SAMPLES,
        0,
        2,
      );
      extension.framebufferTextureMultisampleMultiviewOVR(
        gl.FRAMEBUFFER,
        gl.DEPTH_ATTACHMENT,
        depth,
        0,
        SAMPLES,
        0,
        2,
      );
      return { kind: "multiview", framebuffer, viewports: [viewportOf(image.viewport)] };
    },
    finish(drawn) {
      if (gl.isContextLost()) return false;
      if (!depth) return drawn;
      gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
      gl.invalidateFramebuffer(gl.FRAMEBUFFER, [gl.DEPTH_ATTACHMENT]);
      isSound ??= gl.checkFramebufferStatus(gl.FRAMEBUFFER) === gl.FRAMEBUFFER_COMPLETE;
      if (!isSound || !drawn) giveUpMultiview();
      return isSound && drawn;
    },
    dispose() {
      gl.deleteFramebuffer(framebuffer);
      gl.deleteTexture(depth);
    },
  };
}

/** OVR_multiview2 alone has no MSAA, which matters more in a headset than the draws that it saves. */
export function multiviewOf(gl: WebGL2RenderingContext): OCULUS_multiview | null {
  return preferences.get("multiview fails") === navigator.userAgent
    ? null
    : gl.getExtension("OCULUS_multiview");
}

/** Until the browser is updated. */
function giveUpMultiview(): void {
  preferences.set("multiview fails", navigator.userAgent);
}

export function makeEyeLayer(session: XRSession, gl: WebGL2RenderingContext): EyeLayer {
  const extension = multiviewOf(gl);
  try {
    if (extension && session.enabledFeatures?.includes("layers"))
      return multiview(session, gl, extension);
  } catch (error) {
    // A session with layers takes no other kind, so the next one asks for none.
    giveUpMultiview();
    throw error;
  }
  return sideBySide(session, gl);
}
