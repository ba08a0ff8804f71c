#version 450
#include "../platform.glsl"
#include "../frame.glsl"
#include "../sky.glsl"
#include "../heavens.glsl"
#include "tone.glsl"

VARYING(0) in vec3 ray;
VARYING(1) in mediump float rising;

void main() {
    vec3 direction = normalize(ray);
    // sky_color, less the tight glow round the sun.
    float up = exp(-3.6 * max(direction.y, 0.0)), glow = clamp(dot(direction, frame.towards_light.xyz), 0.0, 1.0);
    glow *= glow;
    glow *= glow;
    vec3 color = mix(frame.zenith.rgb, frame.horizon.rgb, up) + frame.direct.rgb * (vec3(1.0, 0.8, 0.5) * (rising * (0.05 + 0.6 * glow) * up * up) + 0.12 * glow);
    if (frame.has_sky != 0.0 && direction.y > 0.0) {
        float above = min(direction.y * 30.0, 1.0), to_sun = dot(direction, frame.sun.xyz);
        vec3 night = to_sun < -0.99955 ? vec3(0.5, 0.52, 0.55) * (1.2 - 0.8 * noise_at(direction.xz * 4.0).r) : stars(direction);
        color += (night * frame.sun.w + vec3(9.0, 7.0, 5.0) * clamp((to_sun - 0.99955) * 4000.0, 0.0, 1.0)) * above;
        color = with_clouds(color, direction);
    }
    float dither = fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403)));
    pixel = vec4(tone_mapped(color * (frame.exposure * (0.99 + 0.02 * dither))), 1.0);
}
