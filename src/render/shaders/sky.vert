#version 450
#include "frame.glsl"

layout(location = 0) out vec3 ray;

// One triangle over the whole view, at infinity.
void main() {
    vec2 corner = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 4.0 - 1.0;
    gl_Position = vec4(corner, 0.0, 1.0);
    ray = (frame.from_clip[gl_ViewIndex] * gl_Position).xyz;
}
