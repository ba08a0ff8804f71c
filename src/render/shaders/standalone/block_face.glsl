// The standalone form of ../block_face.glsl.
#include "pixel.glsl"
#include "../blocks.glsl"
#include "blocks.glsl"
#include "light.glsl"

// The voxel corner below and before this pixel, the step to the one above, and the way on from it.
uint corner, row;
vec2 within;

vec4 find_albedo() {
    begin_pixel();
    // Multisampling shades at pixel centres, which may lie off the quad.
    uvec2 last = uvec2(quad.x) >> uvec2(15, 20) & 31u, cell = min(uvec2(max(on_quad, 0.0)), last);
    within = clamp(on_quad - vec2(cell), 0.0, 1.0);
    row = last.x + 2u;
    corner = cell.y * row + cell.x;

    uint h = hash_steps.x + hash_steps.y * cell.x + hash_steps.z * cell.y;
    h = (h ^ h >> 15) * 0x2c1b3c6du;
    highp float side = float(textureSize(textures, 0).x);
    highp vec2 uv = (floor(on_textures.xy * side) + 0.5) / side + shuffles * vec2(h >> 28, h >> 24 & 15u);
    vec4 albedo = textureGrad(textures, vec3(uv, quad.w & 0xffffu), dFdx(on_textures.xy), dFdy(on_textures.xy));
    albedo.rgb *= tint * (1.0 + mottling * (noise_at(on_textures.zw).g - 0.5));
    if (quad.z != 0u) {
        vec4 stain = page_bytes(quad.z + corner);
        albedo.rgb = stained_by(albedo.rgb, emission_and_mean.y, stain.rgb * stain.rgb, min(stain.a * 255.0, 1.0));
    }
    return albedo;
}

// Of the four corners' bytes, which lie `stride` words apart along a row.
vec4 between_corners(uint first, uint stride) {
    vec4 weights = vec4(1.0 - within.x, within.x, 1.0 - within.x, within.x) * vec4(vec2(1.0 - within.y), within.yy);
    uint low = first + corner * stride, high = low + row * stride;
    return page_bytes(low) * weights.x + page_bytes(low + stride) * weights.y + page_bytes(high) * weights.z + page_bytes(high + stride) * weights.w;
}

vec3 light_on_face() {
    return light_on(face_normal, between_corners(quad.y, 2u) * (255.0 / 8.0), between_corners(quad.y + 1u, 2u) * vec4(vec3(255.0 / 128.0), 1.0));
}
