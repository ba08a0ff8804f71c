#version 450
#include "platform.glsl"
#include "filter.glsl"

vec3 seen_at(vec2 place) { return ray_through(place) * depth_from(fetch(first_image, place).a); }

// Of the steps to the two sides, the shorter, which is the less likely to cross an edge.
vec3 along_surface(vec3 here, vec2 stride) {
    vec3 ahead = seen_at(uv + stride) - here, behind = here - seen_at(uv - stride);
    return dot(ahead, ahead) < dot(behind, behind) ? ahead : behind;
}

// Screen-space ambient occlusion, for what is smaller than the voxels that light is baked in. Red is
// the part of the light that is lost.
void main() {
    const int taps = 10;
    const float metres = 1.1, sight = 36.0;
    vec4 scene = fetch(first_image, uv);
    float depth = depth_from(scene.a), lost = 0.0;
    if (depth < sight) {
        vec2 texel = 1.0 / drawn_texels(first_image);
        // Half floats tell depths apart only over so wide a stride, however fine the picture.
        vec2 stride = texel * max(2.0, 0.006 / frame.pixel_angle);
        vec3 here = ray_through(uv) * depth, normal = normalize(cross(along_surface(here, vec2(stride.x, 0.0)), along_surface(here, vec2(0.0, stride.y))));
        normal *= -sign(dot(normal, here));
        vec2 radius = texel * min(metres / (depth * frame.pixel_angle), 0.3 / texel.y);
        float jitter = bayer_jitter();
        DONT_UNROLL for (int i = 0; i < taps; ++i) {
            float angle = float(i) * 2.39996 + jitter * tau, part = (float(i) + fract(jitter * 5.0 + 0.3)) / float(taps);
            vec3 way = seen_at(uv + vec2(cosine(angle), sine(angle)) * radius * mix(0.04, 1.0, part)) - here;
            float far = length(way) + 1e-4;
            lost += max((dot(way, normal) - 0.002 * depth) / far - 0.12, 0.0) * (1.0 - smoothstep(0.7 * metres, 1.7 * metres, far));
        }
        // What is very bright shines by itself, or lies in the sun.
        float shining = smoothstep(0.7, 1.8, max(scene.r, max(scene.g, scene.b)));
        // The second image lacks water, glass and spray, which hide the shade of what lies behind them.
        vec3 bare = fetch(second_image, uv).rgb;
        float covered = smoothstep(0.05, 0.25, distance(scene.rgb, bare) / (length(scene.rgb + bare) + 1e-3));
        lost = (1.0 - covered) * min(lost * 2.9 / float(taps), 0.75) * (1.0 - smoothstep(0.4 * sight, sight, depth)) * (1.0 - shining) * exp(-depth * frame.extinction.g);
    }
    pixel = vec4(lost, 0.0, 0.0, scene.a);
}
