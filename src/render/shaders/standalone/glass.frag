#version 450
#include "../platform.glsl"
#include "block_face.glsl"

void main() {
    vec4 albedo = find_albedo();
    pixel = finished(tone_mapped(color_of(albedo) * max(albedo.a, min(emission_and_tone.x * 1000.0, 0.6)) * clearness()), 0.0);
}
