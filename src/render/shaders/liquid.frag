#version 450
#include "platform.glsl"
#define LIQUID
#include "block_face.glsl"
#include "water.glsl"

void main() {
    Spot spot = find_spot();
    float cover = 1.0;
    if (emission_and_mean.x == 0.0) {
        // What falls is white, as rapids are.
        float speed = spot.normal.y == 0.0 ? 2.9 : length(spot.current);
        vec2 ripples = speed > 0.05 ? carried_ripples(spot.point, spot.normal, spot.current) : vec2(0.0);
        vec4 seen = water(spot.albedo.rgb, spot.depth, spot.point, spot.normal, ripples * 0.25 * min(speed, 1.0), spot.from_eye, spot.light,
                          sunshine(spot.point, spot.normal).x * spot.daylight, spot.daylight);
        seen = foaming(seen, 0.85 * smoothstep(0.5, 1.8, speed) * smoothstep(0.0, 0.5, ripples.x + 0.7 * ripples.y + 0.2 * speed - 0.42), spot.light);
        spot.color = with_brush(seen.rgb, spot.point);
        cover = seen.a;
    }
    // Nothing is sorted, so the far side of a body of liquid would show through the near one.
    if (frame.submerged == 0.0 && !gl_FrontFacing && spot.normal.y <= 0.0) discard;
    pixel = vec4(pixel_of(spot).rgb, cover);
}
