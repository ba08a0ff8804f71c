#version 450
#define CASTING
#include "platform.glsl"
#define BETWEEN in
#include "blocks.glsl"

TEXTURE(2) uniform sampler2DArray textures;

// Holes finer than a shadow map's texel would only flicker, so they fade out with the mip levels.
void main() {
    if (texture(textures, vec3(on_quad, float(quad.w & 0xffffu)), 1.0).a < 0.55) discard;
}
