#version 450
#include "platform.glsl"
#include "block_face.glsl"

void main() {
    Spot spot = find_spot();
    float grazing = power(1.0 - abs(dot(normalize(spot.from_eye), spot.normal)), 4.0);
    vec3 mirrored = sky_color(reflect(normalize(spot.from_eye), spot.normal)) * spot.daylight * 0.35 * grazing;
    float cover = emission_and_mean.x == 0.0 ? spot.albedo.a : max(spot.albedo.a, 0.6);
    pixel = vec4(exposed((spot.color * cover + mirrored) * clearness(spot.from_eye)), 0.0);
}
