#version 450
#include "platform.glsl"
#include "maths.glsl"

PUSHED uniform Placing {
    mat3x4 to_clip[2];  // From the canvas's x, y and 1.
    vec4 clip;          // Its left, top, right and bottom.
} placing;
layout(location = 0) in vec2 position;
layout(location = 1) in vec2 corner_uv;
layout(location = 2) in vec4 srgb;
VARYING(0) out vec2 uv;
VARYING(1) out vec4 color;
VARYING(2) out vec4 within;  // How far inside each edge.

void main() {
    uv = corner_uv;
    color = vec4(power(srgb.rgb, vec3(2.2)), srgb.a);
    within = vec4(position - placing.clip.xy, placing.clip.zw - position);
    gl_Position = placing.to_clip[view_index] * vec3(position, 1.0);
}
