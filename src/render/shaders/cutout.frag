#version 450
#include "platform.glsl"
#include "block_face.glsl"

void main() {
    Spot spot = find_spot();
    if (spot.albedo.a < 0.5) discard;
    pixel = pixel_of(spot);
}
