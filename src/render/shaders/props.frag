#version 450
#include "platform.glsl"
#include "frame.glsl"
#include "tone.glsl"

VARYING(0) in vec3 color;
VARYING(1) in vec3 from_eye;

// A box that is drawn after the tone map.
void main() { pixel = vec4(filmic(color * frame.exposure), 1.0); }
