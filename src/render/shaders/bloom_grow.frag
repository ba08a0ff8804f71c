#version 450
#include "platform.glsl"
#include "filter.glsl"

// Blends a level of the blur with all the wider ones, which the second image holds at half the size.
void main() {
    vec4 wider = vec4(0.0);
    for (int i = 0; i < 4; ++i) wider += 0.25 * fetch(second_image, uv + 0.6 * diagonal(i) / drawn_texels(second_image));
    pixel = mix(fetch(first_image, uv), wider, 0.74);
}
