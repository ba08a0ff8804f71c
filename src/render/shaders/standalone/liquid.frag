#version 450
#include "../platform.glsl"
#define LIQUID
#include "block_face.glsl"
#include "water.glsl"

void main() {
    vec4 albedo = find_albedo();
    // A liquid has no corners to darken.
    vec3 light = light_on(face_normal, between_corners(quad.y, 2u) * (255.0 / 8.0), vec4(1.0));
    highp vec3 at = anchored(point);
    vec3 facing = rippled(face_normal, at.xz + at.y);
    vec4 seen = water(albedo.rgb, between_corners(quad_liquid, 1u).x * (255.0 / 16.0), facing, view, light, air, sun, day);
    seen.rgb /= seen.a;
    // From below, the world above shows through a round window, and the rest is a mirror.
    if (!gl_FrontFacing) seen = vec4(frame.horizon.rgb * (1.4 - 4.0 * facing.x), 1.0 - 0.75 * clamp(dot(view, facing) * 6.0 - 3.4, 0.0, 1.0));
    if (emission_and_mean.x != 0.0) seen = vec4(albedo.rgb * (emission_and_mean.x * 1.8 / frame.exposure), 1.0);
    pixel = to_pixel(seen.rgb, seen.a);
    // Nothing is sorted, so the far side of a body of liquid would show through the near one.
    if (frame.submerged == 0.0 && !gl_FrontFacing && face_normal.y <= 0.0) discard;
}
