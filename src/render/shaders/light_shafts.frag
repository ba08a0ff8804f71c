#version 450
#include "platform.glsl"
#include "filter.glsl"
#include "sky.glsl"
#include "mist.glsl"
#include "clouds.glsl"
#include "shadow.glsl"

// One tap of the finest cascade that holds the place.
float sun_at(vec3 position) {
    for (int i = 0; i < int(frame.cascades); ++i) {
        vec3 at = (frame.to_shadow[i] * vec4(position, 1.0)).xyz;
        if (max(abs(at.x), abs(at.y)) < 0.97 && at.z > 0.0) return shadow_tap(i, at.xy, at.z);
    }
    return 1.0;
}

// Marches each ray through the shadow maps. Dust near the eye adds light where the sun reaches it,
// and the mist, which the scene's shaders have lit all over, loses it where the sun does not.
void main() {
    const int steps = 24;
    const float nearest = 1.5;
    float nearness = fetch(first_image, uv).a;
    vec3 ray = ray_through(uv), direction = normalize(ray), eye = frame.eye[view_index].xyz;
    float far = min(depth_from(nearness) * length(ray), min(frame.reach, 2500.0));
    if (frame.submerged != 0.0) far = min(far, 48.0);
    float jitter = bayer_jitter();

    // Beams show against the dark. In the open the same dust would only veil the picture.
    float indoors = frame.submerged != 0.0 ? 0.0 : 1.0 - smoothstep(0.3, 0.9, frame.daylight_at_eye), dust_reach = mix(30.0, 7.0, indoors);

    // Steps lengthen with distance.
    float growth = log2(1.0 + far / nearest) / float(steps), dust = 0.0, lost = 0.0, shade = 0.0, near_air = 1e-4;
    DONT_UNROLL for (int i = 0; i < steps; ++i) {
        float reached = nearest * exp2(growth * (float(i) + jitter)), span = reached * growth * 0.6931, along = reached - nearest;
        vec3 position = eye + direction * along;
        float sun = sun_at(position), weight = span * exp(-along / dust_reach);
        if (frame.submerged != 0.0) {
            // Waves gather the sun into sheets, which lean as it does.
            vec3 at = anchored(position);
            vec2 entry = (at.xz - frame.towards_light.xz * (position.y - eye.y) / max(frame.towards_light.y, 0.5) * 0.7) / 64.0;
            sun *= 3.0 * smoothstep(0.45, 0.9, noise_level(entry + frame.seconds / 256.0, 0.0).g * 0.6 + noise_level(entry - frame.seconds / 512.0, 0.0).b * 0.5);
        }
        dust += weight * sun;
        shade += weight * (1.0 - sun);
        near_air += weight;
        if (frame.mist.x > 0.0) lost += span * mist_at(position.y) * exp(-mist_between(direction * along)) * (1.0 - sun * under_clouds(position));
    }
    float facing = dot(direction, frame.towards_light.xyz), forward = 0.3 / power(1.42 - 1.3 * facing, 0.9) + 0.16;
    float density = frame.submerged != 0.0 ? 0.006 : mix(0.0004 + 0.009 * smoothstep(0.1, 0.8, shade / near_air), 0.15, indoors) * (1.0 + 100.0 * frame.mist.x);
    vec3 tint = frame.submerged != 0.0 ? exp(-frame.extinction.rgb * 22.0) * 2.0 : vec3(1.0, 0.94, 0.82);
    // A shadow map knows nothing of rock that has no sky over it.
    float open = smoothstep(0.0, 0.004, frame.daylight_at_eye) * under_clouds(eye);
    float added = dust * density * forward * open;
    pixel = vec4((frame.direct.rgb * tint * (added / (1.0 + 2.2 * added)) - sunlit_mist(direction) * min(lost, 1.0)) * frame.exposure, nearness);
}
