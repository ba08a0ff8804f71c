#version 450
#include "platform.glsl"
#include "frame.glsl"
#include "quad.glsl"

VARYING(0) out vec3 ray;

// Over the whole view, at infinity.
void main() {
    gl_Position = vec4(quad_corner(vertex_index), 0.0, 1.0);
    ray = (frame.from_clip[view_index] * gl_Position).xyz;
}
