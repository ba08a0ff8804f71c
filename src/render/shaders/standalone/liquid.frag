#version 450
#include "../platform.glsl"
#define LIQUID
#include "block_face.glsl"
#include "water.glsl"

void main() {
    vec3 albedo = find_albedo().rgb, light = light_on_face(), view = offset * nearness;
    vec4 liquid = between_corners(corners.z, 1u);
    // Two copies of the ripples drift with the current in turn. What falls is white, as rapids are.
    vec2 current = face_normal.y == 0.0 ? vec2(-2.5) : liquid.zw * 8.5 - 128.0 / 30.0;
    float phase = fract(frame.seconds) - 0.5, speed = length(current);
    float ripples = mix(noise_at((on_waves - current * phase) / 16.0).g,
                        noise_at((on_waves - current * (fract(phase + 1.0) - 0.5)) / 16.0).b, 2.0 * abs(phase)) - 0.5;
    vec2 slope = wave_slope(on_waves) + 0.15 * ripples * min(speed, 1.0);
    vec3 facing = normalize(face_normal.xyz + vec3(slope.x, 0.0, slope.y));
    vec4 seen = water(albedo * light, liquid.x * (255.0 / 16.0), facing, view, air * day, frame.direct.rgb * sun);
    seen = mix(seen, vec4(light * (0.8 * frame.exposure), 1.0), clamp(speed * (0.6 * ripples + 0.34) - 0.65, 0.0, 0.85));
seen.rgb /= seen.a;
    // From below, the world above shows through a round window, and the rest is a mirror.
    if (!gl_FrontFacing) seen = vec4(air * (1.2 - 4.0 * slope.x), clamp(3.55 - 4.5 * dot(view, facing), 0.25, 1.0));
    if (emission_and_tone.x != 0.0) seen = vec4(albedo * emission_and_tone.x, 1.0);
    pixel = to_pixel(seen.rgb, seen.a);
    // Nothing is sorted, so the far side of a body of liquid would show through the near one.
    if (frame.submerged == 0.0 && !gl_FrontFacing && face_normal.y <= 0.0) discard;
}
