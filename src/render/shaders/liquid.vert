#version 450
#define LIQUID
#include "block_vertex.glsl"
