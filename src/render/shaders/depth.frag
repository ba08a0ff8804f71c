#version 450
#define CASTING
#include "platform.glsl"

// For a pipeline that writes depth alone.
void main() {}
