// Scripts that make Chromium a Quest, by Meta's emulator.
import { readFileSync } from "node:fs";

/** The emulator has a polyfill of layers, but neither offers it nor leaves it in place. */
function allowLayers() {
  window.IWER.metaQuest3.supportedFeatures.push("layers");
  delete window.XRMediaBinding;
  let binding;
  Object.defineProperty(window, "XRWebGLBinding", {
    get: () => binding,
    set: (one) => {
      binding ??= class extends one {
        createProjectionLayer(options) {
          // It gives the width of both eyes.
          const layer = super.createProjectionLayer(options);
          return Object.assign(layer, { textureWidth: layer.textureWidth / 2 });
        }
      };
    },
  });
  // It composites with the game's context, in whatever state the game has left that.
  const { getParameter } = WebGL2RenderingContext.prototype;
  WebGL2RenderingContext.prototype.getParameter = function (name) {
    if (name === this.TEXTURE_BINDING_2D_ARRAY) {
      this.activeTexture(this.TEXTURE0);
      for (const test of [this.DEPTH_TEST, this.CULL_FACE, this.BLEND]) this.disable(test);
    }
    return getParameter.call(this, name);
  };
}

export const emulator = (
  polyfillLayers,
) => `${readFileSync(new URL("../../node_modules/iwer/build/iwer.js", import.meta.url))};
  window.quest = new IWER.XRDevice(IWER.metaQuest3, { stereoEnabled: true });
  if (${polyfillLayers}) (${allowLayers})();
  window.quest.installRuntime({ forceInstall: true, polyfillLayers: ${polyfillLayers} });`;

/** Chromium has the Quest's multiview, but for its MSAA. */
export function questMultiview() {
  const { getExtension } = WebGL2RenderingContext.prototype;
  WebGL2RenderingContext.prototype.getExtension = function (name) {
    if (name !== "OCULUS_multiview") return getExtension.call(this, name);
    const plain = getExtension.call(this, "OVR_multiview2");
    return {
      framebufferTextureMultisampleMultiviewOVR(target, attachment, texture, level, _, ...views) {
        window.usedMultiview = true;
        plain.framebufferTextureMultiviewOVR(target, attachment, texture, level, ...views);
      },
    };
  };
}
