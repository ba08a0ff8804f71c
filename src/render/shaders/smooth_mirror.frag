#version 450
#include "platform.glsl"
#include "frame.glsl"
#include "reflection.glsl"
#include "dissolve.glsl"
#define BETWEEN in
#include "smooth.glsl"

// Blends what a floor of polished rock mirrors over the colour that smooth.frag gave it.
void main() {
    dissolve();
    vec3 facing = normalize(normal_and_occlusion.xyz + 1e-5), from_eye = position - frame.eye[view_index].xyz, view = normalize(from_eye);
    float gloss = dot(max(shares, 0.0), vec3(look_at(materials.x * 3u).gloss, look_at(materials.y * 3u).gloss, look_at(materials.z * 3u).gloss));
    float mirror = smoothstep(0.6, 0.9, gloss) * smoothstep(0.6, 0.9, facing.y) * (1.0 - min(stain.a, 1.0)) * exp(-length(from_eye) * frame.extinction.g);
    if (mirror < 0.01) discard;
    vec2 uneven = noise_level(anchored(position).xz / 16.0, 0.0).gb - 0.5;
    vec3 normal = normalize(facing + vec3(0.035 * uneven.x, 1.0, 0.035 * uneven.y)), own = fetch(opaque_image, on_screen(from_eye).xy).rgb;
    mirror *= mix(0.12, 0.75, power(clamp(1.0 + dot(view, normal), 0.0, 1.0), 3.0));
    pixel = vec4((reflection(from_eye, reflect(view, normal), own / frame.exposure) * frame.exposure - own) * mirror, 0.0);
}
