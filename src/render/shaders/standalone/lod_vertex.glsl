// For the standalone variant of a vertex shader of LOD nodes, which does the lighting of ../lod.frag.
#include "vertex_air.glsl"
#include "lod.glsl"

void light_lod_vertex() {
    vec3 from_eye = position - frame.eye[view_index].xyz, view = normalize(from_eye);
    vec3 normal = normalize(normal_and_depth.xyz + vec3(0.0, 1e-4, 0.0)), ways = sign(normal + 1e-6);
    clearness = clearness_of(from_eye);
    air = air_behind(from_eye) * max(side.a, frame.daylight_at_eye);
    towards = vec3(view.x, -abs(view.y), view.z);
    sea_light = frame.sea.w != 0.0 ? vec3(1.7) : daylight_on(vec3(0.0, 1.0, 0.0), 1.0) * frame.exposure;

    // A slope of blocks shows three of their faces, each as far as it looks towards the eye.
    vec3 seen = max(-view * normal, 0.0) + 0.02 * abs(normal) + 1e-5;
    float reached = clamp(dot(normal, frame.towards_light.xyz) / max(dot(max(normal * frame.towards_light.xyz, 0.0), vec3(1.0)), 0.02), 0.0, 1.0);
    vec3 sides = (daylight_on(vec3(ways.x, 0.0, 0.0), reached) * seen.x + daylight_on(vec3(0.0, 0.0, ways.z), reached) * seen.z) / (seen.x + seen.z);
    float corners = 1.0 - 0.27 * min(length(normal.xz) / max(abs(normal.y), 0.01), 1.0);
    // Blocks smaller than a pixel would light a whole mountain alike, so there its own shape helps.
    float plainness = max(top.a, 0.75 * smoothstep(0.25, 1.0, length(from_eye) * frame.pixel_angle));
    vec3 plain = daylight_on(normal, 1.0) * mix(0.82, 1.0, top.a);
    top_light = mix(daylight_on(vec3(0.0, ways.y, 0.0), reached) * corners, plain, plainness) * (side.a * frame.exposure);
    side_color = vec4(side.rgb * mix(sides * 0.72 * corners, plain, plainness) * (side.a * frame.exposure),
                      mix(1.0 - seen.y / (seen.x + seen.y + seen.z), 1.0 - smoothstep(0.3, 0.8, abs(normal.y)), plainness));
    top_light *= 1.0 + vec3(0.4, 0.18, 0.02) * (noise_at(anchored(position).xz / 1024.0).g - 0.5) * (1.0 - top.a);
    if (glow_and_speckle.x != 0.0) {
        top_light = vec3(1.5);
        side_color.a = 0.0;
    }

    // Crowns hide more of the ground from the side than from above.
    float cover = 1.0 - power(1.0 - min(canopy.a, 0.99), 1.0 + 1.2 / (0.25 + abs(dot(view, normal))));
    crown_color = vec4(canopy.rgb * daylight_on(normalize(normal * 0.5 - view), 0.8) * (0.8 * frame.exposure), cover * canopy_part(position));
}
