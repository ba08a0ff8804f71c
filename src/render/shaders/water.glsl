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
        sum += (vec2(value_noise(p * 2.0, origin * 2), value_noise(p * 7.0, origin * 7)) - 0.5) * (1.0 - abs(2.0 * phase - 1.0));
    }
    return sum;
}

// The water, with so much of it white with foam.
vec4 foaming(vec4 seen, float foam, vec3 light) {
    float cover = mix(seen.a, 1.0, foam);
    return vec4(mix(seen.rgb * seen.a, light * vec3(0.56, 0.62, 0.64), foam) / cover, cover);
}

// What is left of the light from a bed so many metres down.
vec3 passed_by_water(vec3 color, float depth) {
    return power(color / max(color.r, max(color.g, max(color.b, 1e-3))) + 1e-3, vec3(0.2 + 0.13 * min(depth, 8.0)));
}

struct Waves {
    vec2 slope;
    vec3 view, mirrored;
    vec3 calm;     // Mirrored by gentler waves, in which a picture holds together.
    float facing;  // The cosine from the eye to the surface.
    float mirror;  // The part of the light that it mirrors.
    float spread;  // Metres a pixel.
    bool is_from_below;
};

// `ripples` is added to the waves' slope.
Waves waves_at(vec3 position, vec3 normal, vec2 ripples, vec3 from_eye) {
    Waves waves;
    waves.view = normalize(from_eye);
    waves.spread = length(from_eye) * frame.pixel_angle / sqrt(max(abs(waves.view.y), 0.004));
    bool is_level = normal.y != 0.0;
    waves.slope = wave_slope(is_level ? position : vec3(position.x + position.z, 0.0, position.y), is_level ? 0.0 : mod(frame.seconds * 2.0, 1024.0), waves.spread) + ripples;
    vec3 tilt = vec3(waves.slope.x, 0.0, waves.slope.y), facing = normalize(normal - tilt);
    waves.facing = dot(-waves.view, normalize(normal - 0.5 * tilt));
    waves.is_from_below = dot(waves.view, normal) > 0.0;
    waves.mirror = 0.035 + 0.85 * power(1.0 - clamp(waves.facing + 0.015 * min(waves.spread, 3.0), 0.0, 1.0), 3.6);
    waves.mirrored = reflect(waves.view, facing);
    waves.calm = reflect(waves.view, normalize(normal - tilt * (0.07 + 0.45 * abs(waves.view.y))));
    if (is_level) {
        waves.mirrored.y = abs(waves.mirrored.y);
        waves.calm.y = max(waves.calm.y, 0.5 * abs(waves.view.y));
    }
    return waves;
}

// `day` is the part of the sky's light that reaches it.
vec3 mirrored_sky(Waves waves, float day) { return frame.is_daylit != 0.0 ? sky_color(normalize(waves.mirrored + vec3(0.0, 0.06, 0.0))) * day : frame.ambient.rgb; }

// Its colour, and how much of what lies behind it that hides. `light` falls on it, `sun` is the part
// of the sun that does, and `shine` is what it mirrors.
vec4 water(Waves waves, vec3 color, float depth, vec3 light, float sun, vec3 shine) {
    if (waves.is_from_below) {
        // The world above shows through a round window, and the rest is a mirror.
        float window = smoothstep(0.56, 0.72, abs(waves.facing));
        return vec4(frame.horizon.rgb * (1.4 + 4.0 * waves.slope.x) + color * light * 0.25 * window, 1.0 - 0.75 * window);
    }
    float sharpness = 700.0 / (1.0 + 3.0 * min(waves.spread, 3.0));
    vec3 glint = frame.direct.rgb * sun * power(max(dot(waves.mirrored, frame.towards_light.xyz), 0.0), sharpness) * (0.5 + sharpness * 0.01);

    // Each metre takes more of the colours that the liquid lacks.
    vec3 hue = color / max(color.r, max(color.g, max(color.b, 1e-3)));
    vec3 body = power(hue + 1e-3, vec3(mix(1.5, 0.6, exp(-depth * 0.3)))) * dot(color, vec3(0.4)) * mix(0.34, 0.62, exp(-depth * 0.2)) * light;
    float clear = 0.82 * exp(-depth * (0.2 + 0.12 * (1.0 - waves.facing))) * (1.0 - smoothstep(10.0, 15.0, depth));
    float cover = 1.0 - clear * (1.0 - waves.mirror);
    return vec4((body * (1.0 - clear) * (1.0 - waves.mirror) + shine * waves.mirror + glint) / cover, cover);
}
