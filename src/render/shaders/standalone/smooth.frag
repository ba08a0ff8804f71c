#version 450
#include "../platform.glsl"
#include "pixel.glsl"
#include "../smooth.glsl"
#include "light.glsl"

// Each pixel takes one material, mapped along one axis. Noise frays the borders between those.
void main() {
    begin_pixel();
    vec3 facing = normal_and_occlusion.xyz;
    vec2 fray = noise_at((point.xz + point.y * vec2(1.0, -1.0)) / 16.0).gb - 0.5;
    vec3 parts = shares + vec3(fray * 0.4, 0.0), size = abs(facing) + vec3(fray * 0.3, 0.0);
    uint material = parts.x >= max(parts.y, parts.z) ? materials.x : parts.y > parts.z ? materials.y : materials.z;
    bool is_level = size.y >= max(size.x, size.z), faces_x = size.x > size.z;
    Look look = look_at(material * 3u + (!is_level ? 1u : facing.y > 0.0 ? 0u : 2u));

    highp vec3 at = vec3((is_level ? point.xz : vec2(faces_x ? point.z : point.x, -point.y)) / 4.0, look.layer_and_flags & 0xffffu);
    float level = log2(far * frame.pixel_angle * float(textureSize(textures, 0).x) * 0.25);
    vec3 color = look.tint * textureLod(textures, at, level).rgb, relief = textureLod(textures, at + vec3(0.0, 0.0, 1.0), level).rgb;
    vec2 slope = 2.0 - relief.xy * 4.0;
    vec3 normal = normalize(facing + (is_level ? vec3(slope.x, 0.0, slope.y) : vec3(faces_x ? 0.0 : slope.x, -slope.y, faces_x ? slope.x : 0.0)));
    float cover = clamp((stain.a - 0.3 + 0.4 * fray.x) * 3.3, 0.0, 1.0);
    color = stained_by(color, look.mean, stain.rgb / max(stain.a, 0.01), cover);

    float glow = look.glow * (1.0 - cover), occlusion = normal_and_occlusion.w;
    vec3 light = light_on(normal, levels, vec4(bounce, min(occlusion, 1.0)));
    // Light that has come through translucent rock deepens in colour where its way was long.
    highp vec3 inside = anchored(point) + (view - 0.5 * normal) * 4.0;
    float clear = clamp((noise_at((inside.xz + inside.y) / 256.0).r + 0.45 * occlusion + 0.25 * relief.z + 0.2 * view.y - 0.83) * 1.35, 0.0, 1.0);
    vec3 inner = exp2(log2(color + 1e-3) * (2.5 - 1.9 * clear)) * (0.16 + 1.1 * clear * clear);
    float grazing = clamp(1.0 + dot(view, normal), 0.0, 1.0), mirror = look.gloss * (0.04 + 0.6 * grazing * grazing * grazing);
    pixel = to_pixel(lit(color, light / (1.0 + 2.0 * glow), look.emission) + glow * inner + mirror * (light * 0.4 + glow * vec3(0.1, 0.35, 0.7)), 1.0);
}
