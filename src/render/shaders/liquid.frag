#version 450
#include "block_face.glsl"

void main() {
    Spot spot = find_spot();
    pixel = pixel_of(spot);
    if (emission_and_mean.x == 0.0) pixel.a = mix(0.92, 0.6, abs(dot(normalize(spot.from_eye), spot.normal)));
    else pixel.a = 1.0;
}
