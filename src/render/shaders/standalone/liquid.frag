#version 450
#include "../platform.glsl"
#define LIQUID
#include "block_face.glsl"
#include "water.glsl"

void main() {
    vec3 albedo = find_albedo().rgb, light = light_on_face(), view = offset * nearness;
    // Two copies of the ripples drift with the current in turn.
    vec2 ripples = mix(noise_at(on_waves.xy - on_waves.zw * drift.x).gb, noise_at(on_waves.xy - on_waves.zw * drift.y).gb, drift.z);
    vec2 slope = (noise_at(on_waves.yx / 4.0).gb + ripples) * 0.1 - 0.1;
    vec3 facing = normalize(face_normal.xyz + vec3(slope.x, 0.0, slope.y));
    // Foam is water that is white, and too thick to see through.
    float foam = clamp(dot(on_waves.zw, on_waves.zw) * 70.0 * ripples.x - 0.5, 0.0, 1.0);
    vec4 seen = water((albedo + foam * frame.exposure) * light, between_corners(corners.z, 1u).x * (255.0 / 16.0) + 4.0 * foam, facing, view, air * day, frame.direct.rgb * sun);
    seen.rgb /= seen.a;
    // From below, the world above shows through a round window, and the rest is a mirror.
    if (!gl_FrontFacing) seen = vec4(air * (1.2 - 4.0 * slope.x), clamp(3.55 - 4.5 * dot(view, facing), 0.25, 1.0));
    if (emission_and_tone.x != 0.0) seen = vec4(albedo * emission_and_tone.x, 1.0);
    pixel = to_pixel(seen.rgb, seen.a);
    // Nothing is sorted, so the far side of a body of liquid would show through the near one.
    if (frame.submerged == 0.0 && !gl_FrontFacing && face_normal.y <= 0.0) discard;
}
