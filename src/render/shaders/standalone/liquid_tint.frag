#version 450
#include "../platform.glsl"
#define LIQUID
#include "block_face.glsl"
#include "water.glsl"

// What is left of the light from the bed. The liquid's own colour hides the bed before depth tells much.
void main() {
    vec3 passed = sqrt(hue_of(find_albedo().rgb + 1e-3));
    pixel = finished(mix(vec3(1.0), passed, unvanished()), 1.0);
}
