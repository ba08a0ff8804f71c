#version 450
#include "block_vertex.glsl"
