#version 450
#include "platform.glsl"
#define CUTS_OUT
#include "block_face.glsl"

void main() {
    Spot spot = find_spot();
    cut_out(spot.albedo.a, 0.5);
    pixel = pixel_of(spot);
}
