#version 450
#include "platform.glsl"
#include "block_vertex.glsl"
