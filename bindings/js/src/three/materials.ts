// Lambert materials with Karst's attributes spliced in, so that a scene's own lights and fog apply.
import {
  Color,
  type DataArrayTexture,
  MeshLambertMaterial,
  type MeshLambertMaterialParameters,
  Vector4,
} from "three";
import type { PARTS } from "../types.js";

/** What all of one terrain's materials share. */
export class Looks {
  readonly uniforms = {
    textures: { value: null as DataArrayTexture | null },
    hasSky: { value: true },
    ambient: { value: new Color() },
    sun: { value: new Color() },
    sea: { value: new Color() },
    mirrored: { value: new Color() },
  };

  constructor(readonly lightGlsl: string) {}
}

interface Splices {
  varyings: string;
  attributes: string;
  /** It may move `transformed`. */
  vertex: string;
  /** It sets `diffuseColor`. */
  surface: string;
  /** It may change `reflectedLight` and `totalEmissiveRadiance`. */
  light: string;
}

const COMMON = `
uniform mediump sampler2DArray textures;
uniform bool hasSky;
uniform vec3 ambient, sun, sea, mirrored;
uniform vec4 ranges;
vec3 toLinear(vec3 srgb) { return pow(srgb, vec3(2.2)); }
`;
/** Water mirrors more of the sky the lower it is seen from. */
const FRESNEL = "0.6 * pow(1.0 - abs(dot(normalize(vViewPosition), viewMatrix[1].xyz)), 5.0)";

function spliced(
  looks: Looks,
  splices: Splices,
  parameters: MeshLambertMaterialParameters = {},
  ranges = new Vector4(),
): MeshLambertMaterial {
  const material = new MeshLambertMaterial(parameters);
  const after = (source: string, chunk: string, code: string) =>
    source.replace(`#include <${chunk}>`, (line) => `${line}\n${code}`);
  const head = looks.lightGlsl + COMMON + splices.varyings;
  material.customProgramCacheKey = () => JSON.stringify(splices);
  material.onBeforeCompile = (shader) => {
    Object.assign(shader.uniforms, looks.uniforms, { ranges: { value: ranges } });
    shader.vertexShader = after(
      after(shader.vertexShader, "common", head + splices.attributes),
      "begin_vertex",
      splices.vertex,
    );
    const fragment = after(
      after(shader.fragmentShader, "common", head),
      "color_fragment",
      splices.surface,
    );
    shader.fragmentShader = after(fragment, "aomap_fragment", splices.light);
  };
  return material;
}

export function chunkMaterial(looks: Looks, part: (typeof PARTS)[number]): MeshLambertMaterial {
  const isSmooth = part === "smooth";
  const isClear = part === "glass" || part === "liquid";
  // Smooth rock has no texture coordinates, so each texture is cast on it along each axis.
  const texel = isSmooth
    ? `vec3 share = pow(abs(vAcross), vec3(4.0)) + 1e-6;
       share /= share.x + share.y + share.z;
       vec4 texel = vec4(0.0);
       for (int i = 0; i < 3; ++i) texel += vWeights[i] * (
         texture(textures, vec3(vPlace.zy, vLayers[i] + 1.0)) * share.x +
         texture(textures, vec3(vPlace.xz, vLayers[i] + (vAcross.y > 0.0 ? 0.0 : 2.0))) * share.y +
         texture(textures, vec3(vPlace.xy, vLayers[i] + 1.0)) * share.z);`
    : "vec4 texel = texture(textures, vec3(vPlace.xy, vLayers.x));";
  const splices = {
    varyings:
      "varying vec3 vPlace, vAcross, vWeights, vTint, vLamps; varying vec4 vDye; varying float vSky; flat varying vec3 vLayers;",
    attributes:
      "attribute vec4 dye, levels, tint; attribute vec3 blendMaterials, blendWeights; attribute float material, facing;",
    vertex: `${isSmooth ? "vPlace = position / 4.0; vLayers = blendMaterials * 3.0; vWeights = blendWeights; vAcross = normal;" : "vPlace = vec3(uv, 0.0); vLayers = vec3(material * 3.0 + facing);"}
      vDye = vec4(toLinear(dye.rgb), dye.a);
      vTint = tint.rgb * 2.0 * mix(0.3, 1.0, tint.a);
      vSky = hasSky ? skylight(levels.a / 8.0) : 1.0;
      vLamps = lamplight(levels.rgb / 8.0) * lamp_share(vSky, ambient, sun, 0.0);`,
    surface: `${texel}
      ${part === "cutout" || part === "plant" ? "if (texel.a < 0.4) discard;" : ""}
      // A stain keeps the pattern.
      float pattern = (length(texel.rgb) + 0.01) / (length(textureLod(textures, vec3(0.0, 0.0, vLayers.x), 16.0).rgb) + 0.01);
      diffuseColor.rgb *= mix(texel.rgb, vDye.rgb * pattern, vDye.a) * vTint;`,
    // The sun and the sky are taken to be all but the scene's point lights and spotlights.
    light: `vec3 sunlight = vec3(0.0);
      #if NUM_DIR_LIGHTS > 0
        sunlight = directionalLights[0].color * max(dot(normal, directionalLights[0].direction), 0.0) * BRDF_Lambert(diffuseColor.rgb);
      #endif
      reflectedLight.directDiffuse = max(reflectedLight.directDiffuse - sunlight * (1.0 - vSky * vSky * vSky), 0.0);
      reflectedLight.indirectDiffuse = reflectedLight.indirectDiffuse * vSky + vLamps * diffuseColor.rgb;
      ${part === "liquid" ? `totalEmissiveRadiance += mirrored * vSky * ${FRESNEL};` : ""}`,
  };
  return spliced(looks, splices, isClear ? { transparent: true, opacity: 0.75 } : {});
}

const HORIZON = {
  varyings: "varying vec4 vLevel; varying vec3 vSteep; varying float vUp, vDepth, vSky;",
  surface: `diffuseColor.rgb *= mix(vSteep, vLevel.rgb, smoothstep(0.3, 0.8, vUp)) * 0.85 * vSky;
    float wet = vDepth > 0.0 ? 1.0 - 0.25 * exp(-0.2 * vDepth) : 0.0;
    diffuseColor.rgb = mix(diffuseColor.rgb, sea * 0.8, wet);`,
  light: `totalEmissiveRadiance += vLevel.rgb * vLevel.a + mirrored * wet * ${FRESNEL};`,
};

/** `ranges` has the metres of morphing, and then those of the canopy. */
export function groundMaterial(looks: Looks, ranges: Vector4): MeshLambertMaterial {
  const attributes = "attribute vec4 top, side, canopy; attribute float morph, seaDepth, daylight;";
  const vertex = `float away = length((modelViewMatrix * vec4(position, 1.0)).xyz);
    transformed.y += morph * smoothstep(ranges.x, ranges.y, away);
    float cover = canopy.a * smoothstep(ranges.z, ranges.w, away);
    vLevel = vec4(mix(toLinear(top.rgb), toLinear(canopy.rgb) * 0.75, cover), top.a);
    vSteep = mix(toLinear(side.rgb), vLevel.rgb, cover);
    vUp = normal.y;
    vDepth = seaDepth;
    vSky = daylight;`;
  return spliced(looks, { ...HORIZON, attributes, vertex }, {}, ranges);
}

/** For instances of a unit cube. */
export function boxMaterial(looks: Looks, ranges: Vector4): MeshLambertMaterial {
  const attributes = "attribute vec3 low, high, paint; attribute float kind;";
  const vertex = `vec3 middle = (low + high) / 2.0;
    float away = length((modelViewMatrix * vec4(middle, 1.0)).xyz);
    transformed = middle + position * (high - low) * (kind == 2.0 ? 1.0 - smoothstep(ranges.z, ranges.w, away) : 1.0);
    vSteep = toLinear(paint) * (kind == 2.0 ? 0.75 : 1.0);
    vLevel = vec4(vSteep, float(kind == 1.0));
    vUp = vSky = 1.0;
    vDepth = -1.0;`;
  return spliced(looks, { ...HORIZON, attributes, vertex }, {}, ranges);
}
