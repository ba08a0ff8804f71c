#version 450
#include "platform.glsl"
#include "frame.glsl"
#include "air.glsl"

VARYING(0) in vec3 color;
VARYING(1) in vec3 from_eye;

void main() { pixel = to_pixel(through_air(color, from_eye, 0.0)); }
