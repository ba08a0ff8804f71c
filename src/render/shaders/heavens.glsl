// The sky with its sun, moon, stars and clouds. It follows sky.glsl.

#ifdef STANDALONE
float cloud_depth(vec2 p, int octaves) {
    float fine = octaves > 4 ? noise_at(mat2(0.45, 0.32, -0.32, 0.45) * p).r : 0.5;
    return 0.89 * noise_at(p / 16.0).r + 0.11 * fine;
}

#endif

// One at most in each cell of a cube round the eye, which turns with the sun.
vec3 stars(vec3 direction) {
    const vec3 pole = vec3(0.0, 0.6, -0.8);
    vec3 turned = direction * mat3(frame.sun.xyz, cross(pole, frame.sun.xyz), pole), size = abs(turned);
    vec3 on_cube = turned / max(size.x, max(size.y, size.z)) * 60.5;
    ivec3 cell = ivec3(floor(on_cube));
    uint h = hash(cell);
    vec3 star = normalize(vec3(cell) + 0.5 + 0.5 * (vec3(uvec3(h) >> uvec3(0, 8, 16) & 255u) / 255.0 - 0.5));
    float radius = max(frame.pixel_angle * 0.65, 0.0005), near = distance(star, turned) / radius;
    #ifdef STANDALONE
    float rank = float(h >> 20 & 4095u) / 4095.0, brightness = exp2(380.0 * rank - 380.5) + exp2(20.0 * rank - 24.8);
    return vec3(0.85, 0.85, 0.9) * brightness * exp(-near * near);
#else
    float brightness = power(random(cell + 99), 260.0) * 0.7 + power(random(cell + 7), 14.0) * 0.035;
    return mix(vec3(0.7, 0.8, 1.0), vec3(1.0, 0.85, 0.7), float(h >> 24) / 255.0) * brightness * exp(-near * near);
#endif
}

// Always full, and opposite the sun. Alpha is its cover.
vec4 moon(vec3 direction) {
    vec3 off = (direction + frame.sun.xyz) / 0.03;
    vec2 at = vec2(dot(off, vec3(0.0, 0.6, -0.8)), dot(off, cross(vec3(0.0, 0.6, -0.8), frame.sun.xyz)));
    float seas = smoothstep(0.4, 0.65, 0.7 * value_noise(at * 2.0, ivec2(5)) + 0.3 * value_noise(at * 6.0, ivec2(9)));
    return vec4(vec3(0.5, 0.52, 0.55) * (1.0 - 0.45 * seas), 1.0 - smoothstep(1.0 - frame.pixel_angle / 0.02, 1.0, length(off)));
}

#ifdef STANDALONE
// Over a sky of that colour, above the horizon. The long shaders have clouds.glsl.
vec3 with_clouds(vec3 color, vec3 direction) {
    vec2 p = direction.xz / (direction.y + 0.1) * 1.3 + frame.wind.xy;
    float depth = cloud_depth(p, 6), edge = 0.78 - 0.6 * frame.clouds, night = frame.sun.w;
    float cover = smoothstep(edge, edge + 0.13, depth) * smoothstep(0.01, 0.16, direction.y) * min(frame.clouds * 20.0, 1.0);
    // Bright on the side that faces the light, and grey where it is thick.
    float sunward = cloud_depth(p + frame.towards_light.xz * 0.14, 4);
    float lit = clamp(0.75 + 4.0 * (depth - sunward) - 1.6 * max(depth - edge - 0.08, 0.0), 0.12, 1.0);
    return mix(color, frame.ambient.rgb * mix(0.9, 0.2, night) + frame.direct.rgb * mix(0.75, 0.16, night) * lit, cover * mix(0.95, 0.99, night));
}
#else
vec3 heavens(vec3 direction) {
    vec3 color = sky_color(direction);
    if (frame.has_sky != 0.0 && direction.y > 0.0) {
        float above = smoothstep(0.0, 0.03, direction.y), night = frame.sun.w;
        if (night > 0.0) {
            vec4 disc = moon(direction);
            color += mix(stars(direction) * smoothstep(0.02, 0.3, direction.y), disc.rgb, disc.a) * night * above;
        }
        color += vec3(1.0, 0.6 + 0.8 * max(frame.sun.y, 0.0), 0.25 + 1.2 * max(frame.sun.y, 0.0)) * 9.0 * above *
                 (1.0 - smoothstep(0.02, 0.03, distance(direction, frame.sun.xyz)));
        color = with_clouds(color, direction, runs(deep_clouds) ? 24 : 3);
    }
    return color;
}
#endif
