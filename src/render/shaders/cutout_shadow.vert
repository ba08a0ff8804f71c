#version 450
#define CASTING
#include "block_vertex.glsl"
