#version 450
#include "frame.glsl"
#include "quad.glsl"

layout(location = 0) out vec3 ray;

// Over the whole view, at infinity.
void main() {
    gl_Position = vec4(quad_corner(gl_VertexIndex), 0.0, 1.0);
    ray = (frame.from_clip[gl_ViewIndex] * gl_Position).xyz;
}
