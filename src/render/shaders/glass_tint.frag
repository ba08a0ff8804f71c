#version 450
#include "platform.glsl"
#include "block_face.glsl"

// Glass is drawn twice: this multiplies what lies behind, and glass.frag adds the glass's own
// light. Neither depends on the order, so nothing needs sorting.
void main() {
    Spot spot = find_spot();
    vec3 color = spot.albedo.rgb + 1e-3;
    vec3 passed = mix(vec3(1.0), color / max(color.r, max(color.g, color.b)), 0.9) * (1.0 - spot.albedo.a);
    pixel = vec4(mix(vec3(1.0), passed, clearness(spot.from_eye)), 1.0);
}
