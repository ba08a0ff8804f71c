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

// Four words make a LodBox, and three quads show it.
void main() {
    dissolve();
    uint index = page_vertex(), at = first_vertex + index / 12u * 4u, kind = page_word(at + 3u) >> 24;
    float unit = float(32u << lod_level) / lod_units;
    vec3 low = vec3(page_word(at) & 0xffffu, page_word(at) >> 16, page_word(at + 1u) & 0xffffu);
    vec3 high = vec3(page_word(at + 1u) >> 16, page_word(at + 2u) & 0xffffu, page_word(at + 2u) >> 16);
    vec3 middle = instance_origin + (low + high) * (0.5 * unit), extent = (high - low) * (0.5 * unit);
    if (kind == 2u) extent *= 1.0 - canopy_part(middle);

    vec3 axis = vec3(equal(uvec3(index / 4u % 3u), uvec3(0, 1, 2)));
    float direction = dot(axis, frame.is_casting != 0.0 ? frame.towards_light.xyz : frame.eye[view_index].xyz - middle) < 0.0 ? -1.0 : 1.0;
    vec2 corner = vec2(index & 1u, index >> 1 & 1u) * 2.0 - 1.0;
    position = middle + extent * (axis * direction + axis.zxy * corner.x * direction + axis.yzx * corner.y);

    vec3 color = stain_from(page_word(at + 3u)).rgb;
    normal_and_depth = vec4(axis * direction, -4.0);
    top = vec4(color, 1.0);
    side = vec4(color * (kind == 2u ? 0.88 + 0.12 * (position.y - middle.y) / max(extent.y, 1e-3) : 1.0), 1.0);
    canopy = pale = green = vec4(0.0);
    glow_and_speckle = vec2(float(kind == 1u), kind == 2u ? 2.2 : 0.3);
    gl_Position = frame.to_clip[view_index] * vec4(position - frame.eye[view_index].xyz, 1.0);
#ifdef STANDALONE
    light_lod_vertex();
#endif
}
