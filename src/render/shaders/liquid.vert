#version 450
#include "platform.glsl"
#define LIQUID
#include "block_vertex.glsl"
