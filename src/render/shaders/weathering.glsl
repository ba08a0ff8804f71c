// What makes one stretch of a cliff unlike the next, on smooth rock and on the horizon alike.
struct Weathering {
    vec3 tone;   // Multiplies the colour.
    vec3 slope;  // Of crags that are too small for the mesh and too large for a texture.
};

// `spread` is metres a pixel.
Weathering weathering_at(vec3 position, vec3 normal, float spread) {
    vec3 at = anchored(position);
    float level = log2(spread * 1.3), steep = 1.0 - smoothstep(0.45, 0.85, abs(normal.y));
    // Two upright planes, since one would smear along the walls that it lies across.
    float by_x = smoothstep(0.3, 0.7, abs(normal.x) / (abs(normal.x) + abs(normal.z) + 1e-4));
    vec4 streaks = vec4(0.0), crags = vec4(0.0);
    for (int i = 0; i < 2; ++i) {
        float share = i == 0 ? 1.0 - by_x : by_x, along = i == 0 ? at.x : at.z, across = i == 0 ? at.z : at.x;
        if (share == 0.0) continue;
        streaks += share * noise_level(vec2(along / 128.0, at.y / 1024.0 + across / 512.0), level + 1.0);
        crags += share * noise_level(vec2(along / 64.0 + across / 1024.0, at.y / 128.0 + along / 512.0), level + 2.0);
    }
    streaks -= 0.5;
    crags.rgb -= 0.5;
    // Water leaves dark streaks down a face, and iron warm ones.
    vec3 tone = (1.0 + 1.15 * streaks.r + 0.35 * streaks.g + 0.5 * crags.r) * (1.0 + vec3(0.3, 0.1, -0.22) * (streaks.b + streaks.r));
    vec3 level_way = vec3(normal.z, 0.0, -normal.x);
    return Weathering(mix(vec3(1.0), tone, steep), steep * (level_way * (0.9 * crags.g + 0.6 * streaks.g) + vec3(0.0, 0.7 * crags.b, 0.0)));
}
