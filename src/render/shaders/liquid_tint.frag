#version 450
#include "platform.glsl"
#define LIQUID
#include "block_face.glsl"
#include "water.glsl"

// Before a liquid's own colour is blended in, this takes from what lies behind it.
void main() {
    Spot spot = find_spot();
    pixel = vec4(mix(vec3(1.0), passed_by_water(spot.albedo.rgb, spot.depth), clearness(spot.from_eye)), 1.0);
}
