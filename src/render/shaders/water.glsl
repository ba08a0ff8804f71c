// How the surface of a clear liquid looks, near and far alike. For fragment shaders.

// The slopes of a few trains of waves. Each gives way to a rough sheen as it shrinks to a pixel.
// `fall` is the metres by which they have run down a wall.
vec2 wave_slope(vec3 position, float fall, float spread) {
    // Whole numbers of waves fit in 1,024 m, so nothing jumps when the base moves.
    const vec2 trains[7] = vec2[](vec2(37, 14), vec2(-41, 83), vec2(149, -61), vec2(101, 233), vec2(-367, 151), vec2(523, 389), vec2(-277, -947));
    vec2 p = position.xz + vec2(frame.base.xz & 1023) + vec2(0.0, fall), slope = vec2(0.0);
    float drift = 9.0 * value_noise(position.xz / 16.0, frame.base.xz >> 4);
    for (int i = 0; i < 7; ++i) {
        vec2 k = trains[i] * (tau / 1024.0);
        float size = length(k), phase = dot(k, p) + turning(sqrt(9.8 * size) * 0.5) + drift * (0.4 + 0.15 * float(i)) + 9.0 * (slope.x - slope.y);
        slope += k / size * cosine(phase) * 0.028 * (1.0 - smoothstep(0.4, 1.6, size * spread));
    }
    return slope;
}

// Ripples that a current carries, from -0.5 to 0.5 each. Two copies drift in turn, each while it shows, so neither stretches.
vec2 carried_ripples(vec3 position, vec3 normal, vec2 current) {
    bool is_level = normal.y != 0.0;
    vec2 at = is_level ? position.xz : vec2((position.x + position.z) * 2.0, position.y * 0.5), sum = vec2(0.0);
    ivec2 origin = is_level ? frame.base.xz : ivec2((frame.base.x + frame.base.z) * 2, frame.base.y / 2);
    for (int copy = 0; copy < 2; ++copy) {
        float phase = fract(frame.seconds + 0.5 * float(copy));
        vec2 p = at - (is_level ? current : vec2(0.0, -3.0)) * (phase - 0.5) + 0.37 * float(copy);
        sum += (vec2(value_noise(p * 2.0, origin * 2), value_noise(p * 5.0, origin * 5)) - 0.5) * (1.0 - abs(2.0 * phase - 1.0));
    }
    return sum;
}

// The water, with so much of it white with foam.
vec4 foaming(vec4 seen, float foam, vec3 light) {
    float cover = mix(seen.a, 1.0, foam);
    return vec4(mix(seen.rgb * seen.a, light * 0.8, foam) / cover, cover);
}

// What is left of the light from a bed so many metres down.
vec3 passed_by_water(vec3 color, float depth) {
    return power(color / max(color.r, max(color.g, max(color.b, 1e-3))) + 1e-3, vec3(0.2 + 0.13 * min(depth, 8.0)));
}

// Its colour, and how much of what lies behind it that hides. `light` falls on it, `sun` is the part
// of the sun that does, and `day` the part of the sky. `ripples` is added to the waves' slope.
vec4 water(vec3 color, float depth, vec3 position, vec3 normal, vec2 ripples, vec3 from_eye, vec3 light, float sun, float day) {
    vec3 view = normalize(from_eye);
    float spread = length(from_eye) * frame.pixel_angle / sqrt(max(abs(view.y), 0.004));
    bool is_level = normal.y != 0.0;
    vec2 slope = wave_slope(is_level ? position : vec3(position.x + position.z, 0.0, position.y), is_level ? 0.0 : mod(frame.seconds * 2.0, 1024.0), spread) + ripples;
    vec3 facing = normalize(normal - vec3(slope.x, 0.0, slope.y));
    float facing_eye = dot(-view, facing);
    if (dot(view, normal) > 0.0) {
        // From below, the world above shows through a round window, and the rest is a mirror.
        float window = smoothstep(0.56, 0.72, abs(facing_eye));
        return vec4(frame.horizon.rgb * (1.4 + 4.0 * slope.x) + color * light * 0.25 * window, 1.0 - 0.75 * window);
    }
    float mirror = 0.02 + 0.8 * power(1.0 - clamp(facing_eye + 0.02 * min(spread, 3.0), 0.0, 1.0), 5.0);
    vec3 mirrored = reflect(view, facing);
    mirrored.y = abs(mirrored.y);
    vec3 shine = frame.is_daylit != 0.0 ? sky_color(normalize(mirrored + vec3(0.0, 0.06, 0.0))) * day : frame.ambient.rgb;
    float sharpness = 700.0 / (1.0 + 3.0 * min(spread, 3.0));
    vec3 glint = frame.direct.rgb * sun * power(max(dot(mirrored, frame.towards_light.xyz), 0.0), sharpness) * (0.5 + sharpness * 0.01);

    // Each metre takes more of the colours that the liquid lacks.
    vec3 hue = color / max(color.r, max(color.g, max(color.b, 1e-3)));
    vec3 body = power(hue + 1e-3, vec3(mix(1.5, 0.5, exp(-depth * 0.3)))) * dot(color, vec3(0.4)) * mix(0.62, 1.0, exp(-depth * 0.2)) * light;
    float clear = 0.8 * exp(-depth * (0.2 + 0.12 * (1.0 - facing_eye))) * (1.0 - smoothstep(10.0, 15.0, depth));
    float cover = 1.0 - clear * (1.0 - mirror);
    return vec4((body * (1.0 - clear) * (1.0 - mirror) + shine * mirror + glint) / cover, cover);
}
