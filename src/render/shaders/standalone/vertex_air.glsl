// What every standalone vertex shader of the terrain works out of the air and the sun.
#include "../sky.glsl"
#include "../heavens.glsl"

// What fog fades into, with its exposure. Land that fades away must leave the clouds behind it, and
// no hole of its shape.
vec3 air_behind(vec3 offset) {
    vec3 direction = normalize(offset + 1e-6), color = sky_color(direction);
#ifdef FADING
    if (frame.has_sky != 0.0 && direction.y > 0.0) color = mix(color, with_clouds(color, direction), vanished(offset));
#endif
    return color * frame.exposure;
}

vec3 clearness_of(vec3 offset) { return exp(-length(offset) * frame.extinction.rgb) * (1.0 - vanished(offset)); }

// Clear of the surface's own texels. With no cascade it lies off the map.
vec3 on_shadow_map(vec3 at, vec3 normal) {
    vec3 clip = (frame.to_shadow[0] * vec4(at + normal * (2.0 * frame.shadow_texels[0]), 1.0)).xyz;
    return frame.cascades > 0.0 ? vec3(clip.xy * 0.5 + 0.5, clip.z + 2.0 / 65535.0) : vec3(2.0);
}

// How far the map can tell.
float mapped_part(vec3 on_map) { return 1.0 - smoothstep(0.4, 0.49, max(abs(on_map.x - 0.5), abs(on_map.y - 0.5))); }

float exposed_emission(float emission) { return emission * 1.7 / frame.exposure; }
