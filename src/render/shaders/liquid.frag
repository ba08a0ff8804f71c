#version 450
#include "platform.glsl"
#define LIQUID
#include "block_face.glsl"
#include "water.glsl"

void main() {
    Spot spot = find_spot();
    float cover = 1.0;
    if (emission_and_mean.x == 0.0) {
        vec4 seen = water(spot.albedo.rgb, spot.depth, spot.point, spot.normal, spot.from_eye, spot.light,
                          sunshine(spot.point, spot.normal).x * spot.daylight, spot.daylight);
        spot.color = with_brush(seen.rgb, spot.point);
        cover = seen.a;
    }
    // Nothing is sorted, so the far side of a body of liquid would show through the near one.
    if (frame.submerged == 0.0 && !gl_FrontFacing && spot.normal.y <= 0.0) discard;
    pixel = vec4(pixel_of(spot).rgb, cover);
}
