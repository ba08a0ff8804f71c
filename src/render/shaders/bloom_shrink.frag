#version 450
#include "platform.glsl"
#include "filter.glsl"

// The downward half of a dual Kawase blur.
void main() {
    pixel = 0.25 * fetch(first_image, uv);
    for (int i = 0; i < 4; ++i) pixel += 0.1875 * fetch(first_image, uv + 1.25 * diagonal(i) / drawn_texels(first_image));
}
