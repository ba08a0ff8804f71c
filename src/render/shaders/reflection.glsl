// Screen-space reflections, of all that is opaque.
#include "screen.glsl"

TEXTURE(9) uniform highp sampler2DArray opaque_image;

// A place as uv and nearness, which are all linear along a line on the screen.
vec3 on_screen(vec3 from_eye) {
    vec4 clip = frame.to_clip[view_index] * vec4(from_eye, 1.0);
    return vec3(clip.xy * 0.5 + 0.5 * clip.w, nearness_at_a_metre) / clip.w;
}

// What a ray from that place meets, or else `sky`. Both are as before the exposure.
vec3 reflection(vec3 from_eye, vec3 direction, vec3 sky) {
    const int steps = 26;
    vec4 start = frame.to_clip[view_index] * vec4(from_eye, 1.0);
    // A ray that comes towards the eye stops short of it.
    float onward = (frame.to_clip[view_index] * vec4(direction, 0.0)).w;
    vec3 from = on_screen(from_eye), way = on_screen(from_eye + direction * (onward < 0.02 ? min(2000.0, 0.8 * start.w / (0.02 - onward)) : 20000.0)) - from;
    vec2 to_rim = (step(0.0, way.xy) - from.xy) / (way.xy + 1e-7);
    float whole = clamp(min(to_rim.x, to_rim.y), 0.0, 1.0), before = 0.0;
    way *= whole;

    float hit = -1.0;
    DONT_UNROLL for (int i = 1; i <= steps && hit < 0.0; ++i) {
        float part = float(i) / float(steps);
        part *= 0.25 + 0.75 * part;
        vec3 at = from + way * part;
        if (fetch(opaque_image, at.xy).a > at.z * 1.006) {
            float low = before, high = part;
            DONT_UNROLL for (int j = 0; j < 5; ++j) {
                float middle = 0.5 * (low + high);
                vec3 probe = from + way * middle;
                if (fetch(opaque_image, probe.xy).a > probe.z * 1.006) high = middle;
                else low = middle;
            }
            // It may only have passed behind something much nearer.
            if (fetch(opaque_image, from.xy + way.xy * high).a < (from.z + way.z * low) * 1.3) hit = high;
        }
        before = part;
    }
    vec2 uv = from.xy + way.xy * (hit < 0.0 ? 1.0 : hit);
    vec4 seen = fetch(opaque_image, uv);
    // With no hit, the sky at the ray's end counts, since it has the clouds.
    float found = hit >= 0.0 ? 1.0 : float(seen.a < 1e-4 && whole == 1.0);
    vec2 inside = smoothstep(vec2(0.0), vec2(0.03, 0.1), min(uv, 1.0 - uv) + vec2(max(0.03 - abs(way.x), 0.0), 0.0));
    return mix(sky, min(seen.rgb, 4.0) / frame.exposure, found * inside.x * inside.y);
}
