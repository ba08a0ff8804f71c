#version 450
#include "frame.glsl"
#include "page.glsl"
#define DISSOLVE_VERTEX
#include "dissolve.glsl"
#define BETWEEN out
#include "far.glsl"

layout(location = 0) in vec3 parcel_origin;
layout(location = 1) in uvec3 parcel;  // Its level, nothing, and the word of its first box.

// Four words make a FarBox, and three quads show it.
void main() {
    dissolve();
    uint index = uint(gl_VertexIndex), at = parcel.z + index / 12u * 4u, kind = words[at + 3u] >> 24;
    float unit = float(32u << parcel.x) / far_units;
    vec3 low = vec3(words[at] & 0xffffu, words[at] >> 16, words[at + 1u] & 0xffffu);
    vec3 high = vec3(words[at + 1u] >> 16, words[at + 2u] & 0xffffu, words[at + 2u] >> 16);
    vec3 middle = parcel_origin + (low + high) * (0.5 * unit), extent = (high - low) * (0.5 * unit);
    if (kind == 2u) extent *= 1.0 - canopy_part(middle);

    vec3 axis = vec3(equal(uvec3(index / 4u % 3u), uvec3(0, 1, 2)));
    float way = dot(axis, frame.is_casting != 0.0 ? frame.towards_light.xyz : frame.eye[gl_ViewIndex].xyz - middle) < 0.0 ? -1.0 : 1.0;
    vec2 corner = vec2(index & 1u, index >> 1 & 1u) * 2.0 - 1.0;
    place = middle + extent * (axis * way + axis.zxy * corner.x * way + axis.yzx * corner.y);

    vec3 color = stain_from(words[at + 3u]).rgb;
    normal_and_depth = vec4(axis * way, -4.0);
    top = vec4(color, 1.0);
    side = vec4(color * (kind == 2u ? 0.88 + 0.12 * (place.y - middle.y) / max(extent.y, 1e-3) : 1.0), 1.0);
    canopy = pale = green = vec4(0.0);
    glow_and_speckle = vec2(float(kind == 1u), kind == 2u ? 2.2 : 0.3);
    gl_Position = frame.to_clip[gl_ViewIndex] * vec4(place - frame.eye[gl_ViewIndex].xyz, 1.0);
}
