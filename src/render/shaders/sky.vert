#version 450
#include "frame.glsl"

layout(location = 0) out vec3 ray;

// Two triangles over the whole view, at infinity.
void main() {
    int index = gl_VertexIndex % 3 + gl_VertexIndex / 3;
    vec2 corner = vec2(index & 1, index >> 1) * 2.0 - 1.0;
    gl_Position = vec4(corner, 0.0, 1.0);
    ray = (frame.from_clip[gl_ViewIndex] * gl_Position).xyz;
}
