#version 450
#include "platform.glsl"

VARYING(0) in vec2 corner;
VARYING(1) in vec4 color;

void main() { pixel = vec4(color.rgb, color.a * (1.0 - smoothstep(0.45, 1.0, length(corner)))); }
