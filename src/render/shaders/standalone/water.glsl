// The standalone form of ../water.glsl. Its waves are two fetches of noise, which mip levels calm.

vec3 hue_of(vec3 color) { return color / max(color.r, max(color.g, max(color.b, 1e-3))) + 1e-3; }

// What is left of the light from a bed so many metres down.
vec3 passed_by_water(vec3 color, float depth) { return exp2(log2(hue_of(color)) * (0.2 + 0.13 * min(depth, 8.0))); }

// `at` is anchored.
vec3 rippled(vec3 normal, highp vec2 at) {
    highp float time = frame.seconds / 128.0;
    vec2 slope = noise_at(at / vec2(64.0, 128.0) + time).gb + noise_at(at.yx / vec2(16.0, 32.0) - 2.0 * time).gb - 1.0;
    return normalize(normal + vec3(slope.x, 0.0, slope.y) * 0.1);
}

// From above: its colour, multiplied by how much of what lies behind it that hides, and that share.
// `horizon` is the sky's colour there, and the last two are the parts of the sun and sky that reach it.
vec4 water(vec3 color, float depth, vec3 facing, vec3 towards, vec3 light, vec3 horizon, float sun_part, float sky_part) {
    float grazing = clamp(1.0 + dot(towards, facing), 0.0, 1.0), square = grazing * grazing;
    float mirror = 0.02 + 0.7 * square * square * grazing;
    vec3 mirrored = reflect(towards, facing);
    vec3 shine = mix(frame.zenith.rgb, horizon, exp(-3.6 * abs(mirrored.y) - 0.2)) * (sky_part * mirror);
    vec3 glint = frame.direct.rgb * (sun_part * 3.0 * exp2(400.0 * (min(dot(mirrored, frame.towards_light.xyz), 1.0) - 1.0)));
    float shallow = exp(-depth * 0.25), clear = 0.8 * shallow;
    vec3 body = exp2(log2(hue_of(color)) * (1.5 - shallow)) * (dot(color, vec3(0.4)) * mix(0.62, 1.0, shallow)) * light;
    return vec4(body * ((1.0 - clear) * (1.0 - mirror)) + shine + glint, 1.0 - clear * (1.0 - mirror));
}
