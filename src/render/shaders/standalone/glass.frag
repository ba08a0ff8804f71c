#version 450
#include "../platform.glsl"
#include "block_face.glsl"

void main() {
    vec4 albedo = find_albedo();
    vec3 color = lit(albedo.rgb, light_on_face(), emission_and_mean.x);
    pixel = finished(tone_mapped(color * max(albedo.a, min(emission_and_mean.x * 1000.0, 0.6)) * clearness()), 0.0);
}
