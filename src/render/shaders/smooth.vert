#version 450
#include "frame.glsl"
#include "page.glsl"
#define DISSOLVE_VERTEX
#include "dissolve.glsl"
#define BETWEEN out
#include "smooth.glsl"

layout(location = 0) in vec3 chunk_origin;
layout(location = 1) in uvec3 chunk_words;  // As in ChunkInstance.

// Five words make a PackedVertex.
void main() {
    dissolve();
    uint index = uint(gl_VertexIndex), at = chunk_words.z + index * 5u;
    Shade shade = shade_from(shade_words(chunk_words.x + index * 2u));
    levels = shade.levels;
    bounce = shade.bounce;
    stain = stain_from(chunk_words.y == 0u ? 0u : words[chunk_words.y + index]);
    uvec4 low = uvec4(words[at], words[at + 1u], words[at + 2u], words[at + 3u]), high = low >> 16;
    low &= 0xffffu;
    place = chunk_origin + vec3(low.x, high.x, low.y) / 1024.0;
    shares = vec3(equal(uvec3(high.y), uvec3(0, 1, 2)));
    materials = uvec3(low.z, high.z, low.w);
    normal_and_openness = vec4(unpackSnorm4x8(words[at + 4u]).xyz, float(high.w) / 32768.0);
    gl_Position = frame.to_clip[gl_ViewIndex] * vec4(place - frame.eye[gl_ViewIndex].xyz, 1.0);
}
