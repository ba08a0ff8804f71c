#version 450
#include "platform.glsl"
#include "frame.glsl"
#include "quad.glsl"

VARYING(0) out vec3 ray;
#ifdef STANDALONE
VARYING(1) out mediump float rising;  // 1 while the sun is low.
#endif

// Over the whole view, at infinity.
void main() {
    gl_Position = vec4(quad_corner(vertex_index), 0.0, 1.0);
    ray = (frame.from_clip[view_index] * gl_Position).xyz;
#ifdef STANDALONE
    rising = 1.0 - smoothstep(0.0, 0.4, frame.towards_light.y);
#endif
}
