#version 450
#include "../platform.glsl"
#include "block_face.glsl"

void main() {
    pixel = to_pixel(color_of(find_albedo()), 1.0);
}
