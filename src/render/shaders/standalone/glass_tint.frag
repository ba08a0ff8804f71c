#version 450
#include "../platform.glsl"
#include "block_face.glsl"

void main() {
    vec4 albedo = find_albedo();
    vec3 color = albedo.rgb + 1e-3;
    vec3 passed = mix(vec3(1.0), color / max(color.r, max(color.g, color.b)), 0.9) * (1.0 - albedo.a);
    pixel = finished(mix(vec3(1.0), passed, clearness()), 1.0);
}
