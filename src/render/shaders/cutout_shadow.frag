#version 450
#define CASTING
#include "platform.glsl"
#define BETWEEN in
#include "blocks.glsl"

#include "layers.glsl"
#include "block_textures.glsl"

// Holes finer than a shadow map's texel would only flicker, so they fade out with the mip levels.
void main() {
    if (block_texel(vec3(on_quad, layer_of(quad.w)), 1.0).a < 0.55) discard;
}
