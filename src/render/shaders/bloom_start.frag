#version 450
#include "platform.glsl"
#include "filter.glsl"

// Halves the scene, and keeps a little of all its light and most of what is too bright to show.
void main() {
    vec4 sum = vec4(0.0);
    for (int i = 0; i < 4; ++i) {
        vec3 color = clamp(fetch(first_image, uv + diagonal(i) / drawn_texels(first_image)).rgb, 0.0, 24.0);
        float peak = max(color.r, max(color.g, color.b));
        // A lone glint counts for less, or its halo would flicker.
        sum += vec4(color * (0.04 + 1.1 * smoothstep(1.0, 2.6, peak)), 1.0) / (1.0 + 0.3 * peak);
    }
    pixel = sum / sum.a;
}
