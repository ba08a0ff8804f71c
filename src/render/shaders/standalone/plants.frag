#version 450
#include "../platform.glsl"
#include "pixel.glsl"
#include "../plants.glsl"
#include "plants.glsl"
precision mediump float;

void main() {
    vec4 albedo = block_texel(vec3(clamp(uv, 0.001, 0.999), layer_and_emission.x), -1.0);
    // Smaller mip levels thin a stem out, so less of one is enough there.
    float least = clamp(0.62 - 1.2 * fwidth(uv.y), 0.15, 0.5);
    pixel = to_pixel(albedo.rgb * plant_tint * lit(albedo.rgb, indirect + sunlight(max(frame.towards_light.y, 0.0)) + 0.4 * direct.z, layer_and_emission.y));
    if (albedo.a < least) discard;
}
