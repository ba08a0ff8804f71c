// The start of every standalone fragment shader of the terrain.
#include "../frame.glsl"
#include "../page.glsl"
#include "../dissolve.glsl"
#include "../../../light/curves.glsl"
#define BETWEEN in

// The curve of ../air.glsl, with no dither after it.
mediump vec3 tone_mapped(mediump vec3 color) {
    color *= frame.exposure;
    mediump vec3 over = max(color - 0.7, 0.0);
    return min(color, 1.0 - 0.09 / (0.3 + over));
}
