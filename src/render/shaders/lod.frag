#version 450
#include "platform.glsl"
#include "frame.glsl"
#include "air.glsl"
#include "light.glsl"
#include "water.glsl"
#include "weathering.glsl"
#include "dissolve.glsl"
#define BETWEEN in
#include "lod.glsl"


// -0.5 to 0.5, in cubes a few pixels across, whatever the distance.
float speckle(vec3 at, float spread) {
    float level = clamp(log2(spread * 2.2), 0.0, 4.99);
    int shift = int(level);
    float fine = random(ivec3(floor(at / float(1 << shift))) + (frame.base.xyz >> shift));
    float coarse = random(ivec3(floor(at / float(2 << shift))) + (frame.base.xyz >> shift + 1));
    return mix(fine, coarse, fract(level)) - 0.5;
}

// -0.5 to 0.5 each way, with features of 16, 4 and 1 m as far as those are larger than a pixel.
vec2 roughness(float spread) {
    vec2 sum = vec2(0.0), at = position.xz + position.y * vec2(0.5, -1.0);
    ivec2 origin = frame.base.xz + frame.base.y / 2 * ivec2(1, -2);
    for (int shift = 4; shift >= 0 && spread < float(1 << shift); shift -= 2) {
        vec2 p = at / float(1 << shift);
        sum += (vec2(value_noise(p, origin >> shift), value_noise(p, (origin >> shift) + 99)) - 0.5) * (0.6 - 0.6 * spread / float(1 << shift));
    }
    return sum;
}

// Snow, grass and rock meet at a ragged edge, where blending from vertex to vertex would blur them.
vec3 sharpened(vec2 rough) {
    vec4 other = vec4(top.rgb, 1.0) - pale - green;
    vec3 shares = max(vec3(pale.a, green.a, other.a), 0.0), weights = shares * exp2(vec3(rough, -rough.x - rough.y) * 2.5);
    weights = power(weights / max(weights.x, max(weights.y, weights.z)) + 1e-6, vec3(5.0));
    weights /= (weights.x + weights.y + weights.z) * max(shares, 1e-3);
    return max(pale.rgb * weights.x + green.rgb * weights.y + other.rgb * weights.z, 0.0);
}

// A slope of blocks shows three of their faces, each as far as it looks towards the eye.
vec3 stepped(vec3 on_top, vec3 on_side, vec3 normal, vec3 view, float sun, float spread) {
    vec3 size = abs(normal), ways = sign(normal + 1e-6);
    vec3 chief = size.y >= max(size.x, size.z) ? vec3(0, 1, 0) : size.x > size.z ? vec3(1, 0, 0) : vec3(0, 0, 1);
    vec3 seen = max(-view * normal, 0.0) + 0.02 * chief + 1e-5;
    seen /= seen.x + seen.y + seen.z;
    // While a step is some pixels high, the lesser faces gather into a line along it.
    float across = dot(position, chief), width = dot(fwidth(position), chief), lesser = 1.0 - dot(seen, chief);
    float line = clamp((lesser * 0.5 - abs(fract(across) - 0.5)) / max(width, 1e-4) + 0.5, 0.0, 1.0);
    float sharp = 1.0 - smoothstep(0.25, 0.6, max(width, spread));
    seen = mix(seen, mix(chief, seen * (1.0 - chief) / max(lesser, 1e-6), line), sharp);

    // Steps shade each other, from the sun and from the sky.
    float reached = clamp(dot(normal, frame.towards_light.xyz) / max(dot(max(normal * frame.towards_light.xyz, 0.0), vec3(1.0)), 0.02), 0.0, 1.0);
    float corners = min(length(normal * (1.0 - chief)) / dot(size, chief), 1.0);
    vec3 sides = daylight_on(vec3(ways.x, 0.0, 0.0), sun * reached) * seen.x + daylight_on(vec3(0.0, 0.0, ways.z), sun * reached) * seen.z;
    // A riser is darkest at its foot, and takes after the top at its head.
    float up = mix(0.45, smoothstep(-0.3, 0.5, (fract(across) - 0.5) / max(lesser, 1e-3)), sharp * chief.y);
    on_side = mix(on_side, mix(on_side * 0.42, mix(on_side, on_top, 0.6) * 1.1, up), chief.y);
    return (on_top * daylight_on(vec3(0.0, ways.y, 0.0), sun * reached) * seen.y + on_side * sides * 0.9) *
           (1.0 - corners * mix(0.27, 0.5 - 0.9 * abs(fract(across) - 0.5), sharp));
}

void main() {
    dissolve();
    vec3 from_eye = position - frame.eye[view_index].xyz, view = normalize(from_eye);
    vec3 normal = normalize(normal_and_depth.xyz + vec3(0.0, 1e-4, 0.0));
    float spread = length(from_eye) * frame.pixel_angle, depth = normal_and_depth.w;
    float sun = sunshine(position + normal * (length(from_eye) * 0.002), normal).x, grain = speckle(position - normal * 0.05, spread);

    // The octaves that were too fine for the mesh come back as shading, most of all on steep ground.
    vec2 rough = abs(glow_and_speckle.y - 1.0) < 0.1 ? roughness(spread) : vec2(0.0);
    vec3 on_top = sharpened(rough), on_side = side.rgb * min((on_top + 0.01) / (top.rgb + 0.01), 3.0);
    Weathering weathered = Weathering(vec3(1.0), vec3(0.0));
    if (abs(glow_and_speckle.y - 1.0) < 0.1 && abs(normal.y) < 0.85) weathered = weathering_at(position, normal, spread);
    weathered.tone = mix(vec3(1.0), weathered.tone, (0.4 + 0.6 * top.a) * (1.0 - 0.8 * pale.a));
    on_top *= weathered.tone;
    on_side *= weathered.tone;
    vec3 uneven = normalize(normal + vec3(rough.x, rough.x + rough.y, rough.y) * (1.0 - normal.y * normal.y) * 0.7 - weathered.slope * top.a);
    vec3 plain = mix(on_side, on_top, smoothstep(0.3, 0.8, abs(normal.y))) * daylight_on(uneven, sun);
    // Blocks smaller than a pixel would light a whole mountain alike, so there its own shape helps.
    vec3 color = mix(stepped(on_top, on_side, normal, view, sun, spread), plain * mix(0.82, 1.0, top.a), max(top.a, 0.75 * smoothstep(0.25, 1.0, spread)));
    float drift = value_noise(position.xz / 32.0, frame.base.xz >> 5) - 0.5;
    color *= 1.0 + drift * mix(vec3(0.4, 0.18, 0.02), vec3(0.2), smoothstep(0.3, 1.0, spread)) * (1.0 - top.a) + grain * 0.2 * glow_and_speckle.y;

    // Crowns hide more of the ground from the side than from above.
    float cover = 1.0 - power(1.0 - min(canopy.a, 0.99), 1.0 + 1.2 / (0.25 + abs(dot(view, normal))));
    cover = clamp(cover * (1.0 + 2.0 * (1.0 - cover) * speckle(position, max(spread, 2.0))), 0.0, 1.0) * canopy_part(position);
    vec3 crowns = canopy.rgb * daylight_on(normalize(normal * 0.5 - view), sun * 0.8) * (0.8 + 0.7 * grain);
    color = mix(mix(color, crowns, cover), top.rgb * 1.5 / frame.exposure, glow_and_speckle.x);

    float wet = clamp(depth / max(fwidth(depth), 1e-3), 0.0, 1.0);
    if (wet > 0.0) {
        const vec3 up = vec3(0.0, 1.0, 0.0);
        vec3 light = daylight_on(up, sun);
        Waves waves = waves_at(position, up, vec2(0.0), vec3(from_eye.x, -abs(from_eye.y), from_eye.z));
        vec4 sea = frame.sea.w != 0.0 ? vec4(frame.sea.rgb * 1.5 / frame.exposure, 1.0)
                                      : water(waves, frame.sea.rgb, depth + 0.4, light, sun, mirrored_sky(waves, 1.0));
        if (frame.sea.w == 0.0) sea = foaming(sea, 0.8 * (1.0 - smoothstep(0.7, 0.93, normal.y)) * smoothstep(0.2, 1.0, depth), light);
        color = mix(color, mix(top.rgb * light * passed_by_water(frame.sea.rgb, depth + 0.4), sea.rgb, sea.a), wet);
    }
    if (frame.wireframe != 0.0) color *= 0.3;
    pixel = to_pixel(through_air(color * side.a, from_eye, side.a));
}
