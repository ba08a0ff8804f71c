// Every storage buffer, behind a function. OpenGL ES 3.0 has none, and fetches from textures.

#ifndef GL_ES
layout(set = 0, binding = 1) readonly buffer Looks { Look looks[]; };
Look look_at(uint index) { return looks[index]; }

// MovingLight::opaque for each.
layout(set = 0, binding = 3) readonly buffer Occluders { uint occluders[]; };
uint flare_occluders(int flare, int row) { return occluders[flare * 1024 + row]; }

// The page of meshes and vertex light that is being drawn: a word, and its bytes as parts of 1.
layout(set = 1, binding = 0) readonly buffer Page { uint words[]; };
uint page_word(uint index) { return words[index]; }
#ifdef STANDALONE
layout(set = 1, binding = 1) uniform samplerBuffer page_texels;
vec4 page_bytes(uint index) { return texelFetch(page_texels, int(index)); }
#else
vec4 page_bytes(uint index) { return unpackUnorm4x8(words[index]); }
#endif
#else
uniform highp usampler2D looks;
Look look_at(uint index) {
    ivec2 at = ivec2(index << 1 & 1023u, index >> 9);
    uvec4 first = texelFetch(looks, at, 0);
    vec4 second = uintBitsToFloat(texelFetch(looks, at + ivec2(1, 0), 0));
    return Look(uintBitsToFloat(first.xyz), first.w, second.x, second.y, second.z, second.w);
}

uniform highp usampler2D occluders;
uint flare_occluders(int flare, int row) { return texelFetch(occluders, ivec2(row, flare), 0).x; }

// Its texels are bytes, so the light that each pixel fetches needs no unpacking.
uniform highp sampler2D page;
vec4 page_bytes(uint index) { return texelFetch(page, ivec2(index & 2047u, index >> 11), 0); }
uint page_word(uint index) {
    uvec4 bytes = uvec4(page_bytes(index) * 255.0 + 0.5);
    return bytes.x | bytes.y << 8 | bytes.z << 16 | bytes.w << 24;
}
#endif
