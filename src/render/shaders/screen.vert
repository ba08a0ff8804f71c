#version 450
#include "platform.glsl"
#include "quad.glsl"

VARYING(0) out vec2 uv;

void main() {
    gl_Position = vec4(quad_corner(vertex_index), 0.0, 1.0);
    uv = gl_Position.xy * 0.5 + 0.5;
}
