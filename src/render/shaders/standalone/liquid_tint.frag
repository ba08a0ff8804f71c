#version 450
#include "../platform.glsl"
#define LIQUID
#include "block_face.glsl"
#include "water.glsl"

void main() {
    vec4 albedo = find_albedo();
    pixel = finished(mix(vec3(1.0), passed_by_water(albedo.rgb, between_corners(quad_liquid, 1u).x * (255.0 / 16.0)), clearness()), 1.0);
}
