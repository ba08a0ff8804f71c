#version 450
#include "../platform.glsl"
#include "pixel.glsl"
#include "../smooth.glsl"
#include "gouraud.glsl"
precision mediump float;

TEXTURE(2) uniform sampler2DArray rock_textures;

// Colours blend from vertex to vertex. Each pixel takes the texture of one material, mapped along one
// axis, and noise frays the borders between those.
void main() {
    vec3 facing = normal_and_occlusion.xyz, view = view_and_thinness.xyz;
    vec2 fray = noise_at((position.xz + position.y) / 16.0).gb * 0.3 - 0.15;
    vec3 parts = shares + vec3(fray, 0.0), size = abs(facing) + vec3(fray, 0.0);
    uint material = parts.x >= max(parts.y, parts.z) ? materials.x : parts.y > parts.z ? materials.y : materials.z;
    bool is_level = size.y >= max(size.x, size.z), faces_x = size.x > size.z;
    Look look = look_at(material * 3u + (!is_level ? 1u : facing.y > 0.0 ? 0u : 2u));

    highp vec3 at = vec3((is_level ? position.xz : vec2(faces_x ? position.z : position.x, -position.y)) / 4.0, look.layer_and_flags & 0xffffu);
    // Not of `at`, which jumps from one axis to the next.
    highp vec2 spread = vec2(dot(abs(dFdx(position)), vec3(0.14)), 0.0);
    vec3 texel = textureGrad(rock_textures, at, spread, spread).rgb, relief = textureGrad(rock_textures, at + vec3(0.0, 0.0, 1.0), spread, spread).rgb;
    vec2 slope = 2.0 - relief.xy * 4.0;
    vec3 normal = normalize(facing + (is_level ? vec3(slope.x, 0.0, slope.y) : vec3(faces_x ? 0.0 : slope.x, -slope.y, faces_x ? slope.x : 0.0)));
    float cover = clamp((stain.a - 0.3 + fray.x) * 3.3, 0.0, 1.0), glow = finish.y * (1.0 - cover);
    vec3 color = rock_tint * texel;
    color = mix(color, stain.rgb * (color.g / (finish.w * stain.a + 1e-3)), cover);

    float to_eye = clamp(-dot(view, normal), 0.0, 1.0), caustics = noise_at(position.xz / 16.0 + frame.seconds / 64.0).a;
    vec3 light = indirect + sunlight(clamp(dot(normal, frame.towards_light.xyz), 0.0, 1.0)) + direct.z * to_eye + vec3(0.25, 0.5, 0.6) * (direct.w * caustics);
    // Light that has come through translucent rock deepens in colour where its way was long.
    float clear = clamp((view_and_thinness.w + 0.25 * relief.z) * 1.35, 0.0, 1.0), grazing = 1.0 - to_eye;
    vec3 inner = exp2(log2(color + 1e-3) * (2.5 - 1.9 * clear)) * (0.2 + 1.3 * clear * clear);
    vec3 mirrored = (0.5 * indirect + vec3(0.15, 0.4, 0.7) * min(glow * 3.0, 1.0)) * (finish.x * (0.05 + 0.8 * grazing * grazing * grazing));
    pixel = to_pixel(color * lit(color, light / (1.0 + 2.0 * glow), finish.z) + glow * inner + mirrored);
}
