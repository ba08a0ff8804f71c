// The textures of blocks and plants. A place's z is as from layer_of.
#ifdef STANDALONE  // One array, which spares a branch. Its sampler keeps texels square up close.
TEXTURE(6) uniform sampler2DArray crisp_textures;
#define block_texel(place, bias) texture(crisp_textures, place, bias)
#else
TEXTURE(7) uniform sampler2DArray small_textures;
TEXTURE(8) uniform sampler2DArray large_textures;

// A triangle has one layer, so neighbouring pixels take the same branch.
vec4 block_texel(vec3 place, float bias) {
    if (place.z >= 0.0) return texture(small_textures, place, bias);
    return texture(large_textures, vec3(place.xy, -1.0 - place.z), bias);
}

vec4 block_texel(vec3 place, vec2 dx, vec2 dy) {
    if (place.z >= 0.0) return textureGrad(small_textures, place, dx, dy);
    return textureGrad(large_textures, vec3(place.xy, -1.0 - place.z), dx, dy);
}

float texels_across(float layer) { return float(layer >= 0.0 ? textureSize(small_textures, 0).x : textureSize(large_textures, 0).x); }
#endif
