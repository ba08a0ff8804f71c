// The textures of blocks and plants lie in two arrays, by their size. A place's z is as from layer_of.
#ifdef STANDALONE  // Their samplers keep texels square up close.
TEXTURE(6) uniform sampler2DArray crisp_small_textures;
TEXTURE(7) uniform sampler2DArray crisp_large_textures;
#define small_textures crisp_small_textures
#define large_textures crisp_large_textures
#else
TEXTURE(8) uniform sampler2DArray small_textures;
TEXTURE(9) uniform sampler2DArray large_textures;
#endif

// A triangle has one layer, so neighbouring pixels take the same branch.
vec4 block_texel(highp vec3 place, float bias) {
    if (place.z >= 0.0) return texture(small_textures, place, bias);
    return texture(large_textures, vec3(place.xy, -1.0 - place.z), bias);
}

#ifndef STANDALONE
vec4 block_texel(vec3 place, vec2 dx, vec2 dy) {
    if (place.z >= 0.0) return textureGrad(small_textures, place, dx, dy);
    return textureGrad(large_textures, vec3(place.xy, -1.0 - place.z), dx, dy);
}

float texels_across(float layer) { return float(layer >= 0.0 ? textureSize(small_textures, 0).x : textureSize(large_textures, 0).x); }
#endif
