#version 450
#include "frame.glsl"
#include "air.glsl"

layout(location = 0) in vec3 ray;
layout(location = 0) out vec4 pixel;

float cloud_depth(vec2 p) {
    const mat2 turn = mat2(1.7, 1.2, -1.2, 1.7);
    float sum = 0.0, weight = 0.52;
    for (int octave = 0; octave < 5; ++octave, p = turn * p, weight *= 0.5) {
        sum += weight * value_noise(p, ivec2(17 * octave));
    }
    return sum;
}

void main() {
    vec3 direction = normalize(ray);
    vec3 color = sky_color(direction);
    float disc = smoothstep(0.9993, 0.9996, dot(direction, frame.towards_light.xyz));
    color += frame.direct.rgb * 8.0 * frame.has_sky * disc * smoothstep(-0.02, 0.02, direction.y);

    if (frame.has_sky != 0.0 && direction.y > 0.03) {
        vec2 p = direction.xz / (direction.y + 0.14) * 1.5 + frame.seconds * vec2(0.008, 0.003);
        float depth = cloud_depth(p);
        float cover = smoothstep(0.53, 0.7, depth) * smoothstep(0.03, 0.22, direction.y);
        float lit = 1.0 - 0.65 * smoothstep(0.62, 0.88, depth);
        color = mix(color, frame.ambient.rgb * 0.9 + frame.direct.rgb * 0.85 * lit, cover * 0.92);
    }
    pixel = to_pixel(color, direction * 1e4);
}
