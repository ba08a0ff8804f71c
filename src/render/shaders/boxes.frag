#version 450
#include "frame.glsl"
#include "air.glsl"

layout(location = 0) in vec3 color;
layout(location = 1) in vec3 from_eye;
layout(location = 0) out vec4 pixel;

void main() { pixel = to_pixel(through_air(color, from_eye, 0.0), from_eye); }
