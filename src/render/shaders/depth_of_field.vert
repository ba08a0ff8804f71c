#version 450
#include "quad.glsl"

void main() { gl_Position = vec4(quad_corner(gl_VertexIndex), 0.0, 1.0); }
