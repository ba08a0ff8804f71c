#version 450
#include "platform.glsl"

TEXTURE(0) uniform sampler2DArray atlas;
VARYING(0) in vec2 uv;
VARYING(1) in vec4 color;
VARYING(2) in vec4 within;

void main() {
    pixel = color * texture(atlas, vec3(uv, 0.0));
    // What is clipped or clear must write no depth.
    if (pixel.a < 0.004 || any(lessThan(within, vec4(0.0)))) discard;
}
