#version 450
#include "../platform.glsl"
#include "block_face.glsl"

void main() {
    vec4 albedo = find_albedo();
    pixel = to_pixel(lit(albedo.rgb, light_on_face(), emission_and_mean.x), 1.0);
}
