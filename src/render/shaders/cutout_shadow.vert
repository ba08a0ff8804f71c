#version 450
#include "platform.glsl"
#define CASTING
#include "block_vertex.glsl"
