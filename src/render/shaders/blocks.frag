#version 450
#include "platform.glsl"
#include "block_face.glsl"

void main() { pixel = pixel_of(find_spot()); }
