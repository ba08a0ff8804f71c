#version 450
#include "frame.glsl"
#include "air.glsl"
#include "light.glsl"
#define BETWEEN in
#include "blocks.glsl"

layout(set = 0, binding = 2) uniform sampler2DArray textures;
layout(location = 0) out vec4 pixel;

float shade_at(uint index) { return float(words[index >> 2] >> (index & 3u) * 8u & 3u) / 3.0; }

// 1 in the open and 0 in a corner.
float openness(vec2 cell, vec2 within, vec2 size) {
    uint row = uint(size.x) + 1u, first = quad.y + uint(cell.y) * row + uint(cell.x);
    return mix(mix(shade_at(first), shade_at(first + 1u), within.x),
               mix(shade_at(first + row), shade_at(first + row + 1u), within.x), within.y);
}

// Texels stay crisp up close, with edges one pixel soft. `spread` is blocks a pixel.
vec3 albedo(mat3 axes, vec2 within, vec2 spread, uint voxel_hash) {
    float side = float(textureSize(textures, 0).x);
    vec2 margin = max(0.5 * min(spread * side, 1.0), 1e-4);
    vec2 texel = clamp(within * side, margin, side - margin);
    vec2 border = floor(texel + 0.5);
    vec2 uv = (border + clamp((texel - border) / (2.0 * margin), -0.5, 0.5)) / side;
    // Upright, and the right way round as seen from outside; north is up on a top.
    bool level = axes[2].y != 0.0;
    uv = vec2(is_mirrored(axes) && !level ? 1.0 - uv.x : uv.x, axes[2].y > 0.0 ? uv.y : 1.0 - uv.y);
    vec2 shuffles = vec2(notEqual(quad.zz & uvec2(shuffle_x, shuffle_y), uvec2(0)));
    uv += shuffles * vec2(voxel_hash & 15u, voxel_hash >> 4 & 15u) / 16.0;
    vec3 place = vec3(uv, float(quad.z & 0xffffu));
    return tint * textureGrad(textures, place, dFdx(on_quad) * 0.6, dFdy(on_quad) * 0.6).rgb;
}

// 1 on the lines, one pixel wide, that lie `gap` away.
float line(vec2 gap, vec2 spread, float pixels) {
    vec2 away = gap / max(spread, 1e-6);
    return clamp(pixels - min(away.x, away.y), 0.0, 1.0);
}

void main() {
    mat3 axes = axes_of(quad.x);
    vec3 normal = axes[2];
    vec2 size = size_of(quad.x), spread = fwidth(on_quad);
    // Multisampling shades at pixel centres, which may lie off the quad.
    vec2 place = clamp(on_quad, vec2(0.0), size - 1e-4);
    vec2 cell = floor(place), within = place - cell;
    vec3 voxel = lowest_voxel + axes[0] * cell.x + axes[1] * cell.y;
    uint voxel_hash = hash(ivec3(voxel) + frame.base.xyz);

    vec3 color = albedo(axes, within, spread, voxel_hash);
    if ((quad.z & mottled) != 0u) {
        float drift = value_noise(voxel.xz / 32.0, frame.base.xz >> 5) - 0.5;
        float speckle = float(voxel_hash >> 24) / 255.0 - 0.5;
        // Each level has a tone of its own, or steps that lead down would not show.
        float level = float((int(voxel.y) + frame.base.y & 0xffff) % 3 - 1);
        color *= 1.0 + drift * vec3(0.4, 0.18, 0.02) + speckle * 0.07 + level * 0.055;
    }

    vec3 point = point_on(axes, place), from_eye = point - frame.eye[gl_ViewIndex].xyz;
    color *= light_on(point, normal, openness(cell, within, size));

    if (frame.highlight.w != 0.0 && voxel == frame.highlight.xyz) {
        color = mix(color * 1.2 + 0.015, vec3(0.9), line(min(within, 1.0 - within), spread, 2.2));
    }
    if (frame.wireframe != 0.0) {
        color = mix(color * 0.3, vec3(0.2, 1.0, 0.8), line(min(place, size - place), spread, 0.9));
    }
    pixel = to_pixel(through_air(with_brush(color, point), from_eye), from_eye);
    if ((quad.z & liquid) != 0u) pixel.a = mix(0.92, 0.6, abs(dot(normalize(from_eye), normal)));
}
