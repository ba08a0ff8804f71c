#version 450
#include "platform.glsl"
#include "frame.glsl"
#include "page.glsl"
#define LOD_NODE
#include "instance.glsl"
#include "lod.glsl"
#ifdef STANDALONE
#include "standalone/lod_vertex.glsl"
#endif

vec4 color_in(uint word) {
    vec4 color = page_bytes(word);
    return vec4(color.rgb * color.rgb, color.a);
}

// Six words make a LodVertex.
void main() {
    dissolve();
    uint at = first_vertex + page_vertex() * 6u, kind = page_word(at + 3u) >> 24;
    float unit = float(32u << lod_level) / lod_units;
    position = instance_origin + vec3(page_word(at) & 0xffffu, page_word(at) >> 16, page_word(at + 1u) & 0xffffu) * unit;
    // It has sunk onto the coarser level's surface by the time that this takes over.
    float coarser = smoothstep(0.68, 0.97, distance(position, frame.viewer.xyz) / split_distance(lod_level + 1u));
    position.y += float(int(page_word(at + 1u)) >> 16) * unit * coarser;

    normal_and_depth = vec4(unpackSnorm4x8(page_word(at + 2u)).xyz, float(page_word(at + 2u) >> 24) / 8.0 - 4.0);
    top = vec4(color_in(at + 3u).rgb, float(kind == 1u));
    pale = vec4(top.rgb, 1.0) * float(top.r > 0.45);
    green = vec4(top.rgb, 1.0) * float(top.r <= 0.45 && top.g > 1.25 * top.r);
    side = color_in(at + 4u);
    canopy = color_in(at + 5u);
    glow_and_speckle = vec2(float(kind == 2u), 1.0);
    gl_Position = frame.to_clip[view_index] * vec4(position - frame.eye[view_index].xyz, 1.0);
#ifdef STANDALONE
    light_lod_vertex();
#endif
}
