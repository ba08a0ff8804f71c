#version 450
#include "../platform.glsl"
#include "pixel.glsl"
#include "../lod.glsl"
#include "lod.glsl"
precision mediump float;
#include "water.glsl"

void main() {
    highp vec3 at = anchored(position);
    highp vec2 across = at.xz + at.y * vec2(0.5, -1.0);
    vec3 rough = noise_at(across / 256.0).rgb - 0.5;
    float grain = noise_at(across / 32.0).g - 0.5 + 0.5 * rough.g;

    // Snow meets what is under it at a ragged edge, where blending from vertex to vertex would blur it.
    float snow = clamp((pale.a - 0.5 + 0.7 * rough.r) * 5.0 + 0.5, 0.0, 1.0);
    vec3 on_top = mix(max(top.rgb - pale.rgb, 0.0) / max(1.0 - pale.a, 0.01), max(pale.rgb, 0.0) / max(pale.a, 0.01), snow);
    
    // While a step is some pixels high, the sides gather into a line along it.
    float width = fwidth(position.y), line = clamp((side_color.a * 0.5 - abs(fract(position.y) - 0.5)) / max(width, 1e-3) + 0.5, 0.0, 1.0);
    float sides = mix(side_color.a, line, clamp(1.7 - 2.9 * width, 0.0, 1.0) * (1.0 - top.a));
    vec3 color = mix(on_top * top_light, side_color.rgb, sides) * (1.0 + grain * 0.25 * glow_and_speckle.y);
    color = mix(color, crown_color.rgb * (1.0 + grain), clamp(crown_color.a * (1.0 + 3.0 * (1.0 - crown_color.a) * rough.b), 0.0, 1.0));

    float depth = normal_and_depth.w, wet = clamp(depth / max(fwidth(depth), 1e-3), 0.0, 1.0);
    vec2 slope = wave_slope(at.xz + at.y);
    if (wet > 0.0) {
        vec4 sea = water(frame.sea.rgb * sea_light, depth + 0.4 + 99.0 * frame.sea.w, vec3(slope.x, 1.0, slope.y), towards, air, frame.direct.rgb);
        color = mix(color, sea.rgb + color * sqrt(hue_of(frame.sea.rgb + 1e-3)) * (1.0 - sea.a), wet);
    }
    pixel = finished(tone_mapped(mix(air, color, clearness)), 1.0);
}
