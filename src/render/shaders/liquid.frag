#version 450
#include "platform.glsl"
#define LIQUID
#include "block_face.glsl"
#include "water.glsl"
#include "reflection.glsl"

void main() {
    Spot spot = find_spot();
    // Nothing is sorted, so the far side of a body of liquid would show through the near one.
    if (frame.submerged == 0.0 && !gl_FrontFacing && spot.normal.y <= 0.0) discard;
    if (frame.submerged == 0.0 && !gl_FrontFacing && dot(spot.current, spot.current) > 2.0) discard;
    if (emission_and_mean.x != 0.0) {
        pixel = vec4(pixel_of(spot).rgb, 1.0);
        return;
    }
    // What falls is white, as rapids are.
    float speed = spot.normal.y == 0.0 ? 2.9 : length(spot.current);
    vec2 ripples = carried_ripples(spot.point, spot.normal, spot.current);
    float foam = 0.9 * smoothstep(0.5, 1.8, speed) * smoothstep(-0.4, 0.5, 1.1 * ripples.x + 0.8 * ripples.y + 0.16 * min(speed, 2.9) - 0.3);
    Waves waves = waves_at(spot.point, spot.normal, ripples * (0.2 * min(speed, 1.0) + 0.3 * frame.weather.x * spot.daylight), spot.from_eye);
    // A face in rapids slopes, and can be seen from in front by an eye that is lower.
    waves.is_from_below = waves.is_from_below && !gl_FrontFacing;
    float calm = 1.0 - smoothstep(1.0, 2.4, speed);
    waves.mirror *= mix(0.1, 1.0, calm);
    vec3 shine = mirrored_sky(waves, spot.daylight), bent = vec3(0.0);
    if (runs(reflections) && gl_FrontFacing && calm > 0.0) {
        // The spot lies on the voxel's top, from which the surface has been lowered.
        vec3 own = vec3(gl_FragCoord.xy / drawn_texels(opaque_image), gl_FragCoord.w * nearness_at_a_metre);
        shine = mix(shine, reflection(ray_through(own.xy) * depth_from(own.z), waves.calm, shine), calm);
        // The bed is blended in where it lies. Adding the difference moves it, and leaves glass and other water as they are.
        vec4 straight = fetch(opaque_image, own.xy);
        float thickness = (own.z / max(straight.a, 1e-4) - 1.0) * length(spot.from_eye);
        vec4 aside = fetch(opaque_image, own.xy + waves.slope * (0.06 * calm * own.z * clamp(thickness, 0.0, 2.5)));
        if (aside.a < own.z) bent = (aside.rgb - straight.rgb) * passed_by_water(spot.albedo.rgb, spot.depth) * clearness(spot.from_eye);
        float lapping = 0.3 + 0.1 * sine(turning(1.4) + 6.0 * ripples.x);
        float shallows = thickness * max(abs(normalize(spot.from_eye).y), 0.3);
        foam = max(foam, 0.45 * (1.0 - smoothstep(0.0, lapping, shallows + 0.35 * ripples.y + 0.2 * ripples.x)) * step(0.0, thickness));
    }
    vec4 seen = foaming(water(waves, spot.albedo.rgb, spot.depth, spot.light, sunshine(spot.point, spot.normal).x * spot.daylight, shine), foam, spot.light);
    spot.color = with_brush(seen.rgb, spot.point);
    pixel = vec4(pixel_of(spot).rgb + bent * ((1.0 - seen.a) / seen.a), seen.a);
}
