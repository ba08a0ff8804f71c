// The standalone form of ../block_face.glsl, ../light.glsl and ../air.glsl.
#include "pixel.glsl"
#include "blocks.glsl"
#include "moving_lights.glsl"
precision mediump float;

// Of this pixel, once find_albedo has run: the voxel corner before it, and the share of each of the four round it.
uint corner;
vec4 weights;
highp float nearness;
vec3 texel;
// Once light_on_face has: the parts of the sky's and of the sun's light that reach it.
float day, sun;

vec4 find_albedo() {
    nearness = inversesqrt(dot(offset, offset));
    // Multisampling shades at pixel centres, which may lie off the quad.
    highp vec2 position = min(abs(on_face.xy), face_size.xy);
    vec2 within = fract(position);
    corner = uint(position.y) * corners.w + uint(position.x);
    weights.w = within.x * within.y;
    weights.yz = within - weights.w;
    weights.x = 1.0 - within.x - weights.z;

    vec4 albedo = block_texel(vec3(on_face.zw, face_size.z), 0.0);
    texel = albedo.rgb;
    albedo.rgb *= face_tint;
#ifndef LIQUID
    if (corners.y != 0u) {
        vec4 stain = page_bytes(corners.y + corner);
        if (stain.a > 0.0) albedo.rgb = stain.rgb * stain.rgb * ((albedo.r + albedo.g + albedo.b) * emission_and_tone.y);
    }
#endif
    return albedo;
}

// Of the four corners' bytes, which lie `stride` words apart along a row.
vec4 between_corners(uint first, uint stride) {
    uint low = first + corner * stride, high = low + corners.w * stride;
    return page_bytes(low) * weights.x + page_bytes(low + stride) * weights.y + page_bytes(high) * weights.z + page_bytes(high + stride) * weights.w;
}

// Before ambient occlusion and bounce.
vec3 light_on_face() {
    vec4 levels = between_corners(corners.x, 2u) * (255.0 / 8.0);
    day = max(skylight(levels.w), 1.0 - frame.is_daylit);
    #ifdef SMALL_QUADS
    float mapped = in_shadow_map.w;
#else
    float mapped = clamp(5.5 - 11.2 * max(abs(in_shadow_map.x - 0.5), abs(in_shadow_map.y - 0.5)), 0.0, 1.0);
#endif
    // With no shadow map to tell, the sun fades within a few voxels of open sky.
    sun = mix(day * day * day, unshaded(in_shadow_map.xyz) * clamp(day * 12.0, 0.0, 1.0), mapped);
    float sunlit = sun * face_normal.w;
    vec3 lamps = with_flares(lamplight(levels.rgb) * open_sky.w + head_lamp_on(offset, face_normal.xyz, nearness), offset, face_normal.xyz);
    // The last term is all that a sealed cave has.
    return open_sky.rgb * day + 0.0013 + frame.direct.rgb * sunlit + lamps * lamp_share_in(day * day * frame.glare.x + sunlit * frame.glare.y);
}

vec3 color_of(vec4 albedo) {
    vec4 tone = between_corners(corners.x + 1u, 2u);
    return albedo.rgb * lit(texel, light_on_face() * tone.rgb * (0.6 + 1.4 * tone.a), emission_and_tone.x);
}

// What the end of the view leaves, and what the air does too. Green stands for all three colours.
float unvanished() { return clamp(4.0 - vanishing / nearness, 0.0, 1.0); }
float clearness() { return exp2(frame.extinction.g * -1.4427 * (1.0 / nearness)) * unvanished(); }

vec4 to_pixel(vec3 color, float alpha) {
    float clear = clearness();
    return finished(tone_mapped(color * clear + air * (max(day, frame.daylight_at_eye) * (1.0 - clear))), alpha);
}
