// The start of every standalone fragment shader of the terrain. Numbers are of medium precision after
// it, unless they say otherwise. Colours come from the vertices with their exposure.
#include "../frame.glsl"
#include "../dissolve.glsl"
#include "../../../light/curves.glsl"
#include "tone.glsl"
#define BETWEEN in

TEXTURE(4) uniform sampler2DArrayShadow shadow_maps;
#include "../block_textures.glsl"

// It dissolves last, as a discarded pixel would spoil its neighbours' derivatives.
mediump vec4 finished(mediump vec3 color, mediump float alpha) {
    dissolve();
    return vec4(color, alpha);
}

// One tap of the nearest cascade.
mediump float unshaded(vec3 at) { return texture(shadow_maps, vec4(at.xy, 0.0, at.z)); }

// An emitter's bright texels shine by themselves.
mediump vec3 lit(mediump vec3 texel, mediump vec3 light, mediump float emission) {
    return max(light, emission * clamp(max(texel.r, max(texel.g, texel.b)) * 4.0 - 0.2, 0.0, 1.0));
}
