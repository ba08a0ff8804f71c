#version 450
#include "../platform.glsl"
#define SMALL_QUADS  // As leaves make.
#include "block_face.glsl"

void main() {
    vec4 albedo = find_albedo();
    pixel = to_pixel(color_of(albedo), 1.0);
    if (albedo.a < 0.5) discard;
}
