#version 450
#include "../platform.glsl"
#include "pixel.glsl"
#include "../plants.glsl"
#include "light.glsl"

void main() {
    begin_pixel();
    Look look = look_at(plant.y);
    highp float side = float(textureSize(textures, 0).x);
    highp vec2 at = (clamp(floor(uv * side), 0.0, side - 1.0) + 0.5) / side, along = dFdx(uv), down = dFdy(uv);
    vec4 albedo = textureGrad(textures, vec3(at, look.layer_and_flags & 0xffffu), along * 0.5, down * 0.5);
    mat2x4 baked = vertex_light_words(plant.x);
    pixel = to_pixel(lit(albedo.rgb * look.tint, light_on(vec3(0.0, 1.0, 0.0), baked[0], baked[1]), look.emission), 1.0);
    // Smaller mip levels thin a stem out, so less of one is enough there.
    if (albedo.a < clamp(0.62 - 1.2 * (abs(along.y) + abs(down.y)), 0.15, 0.5)) discard;
}
