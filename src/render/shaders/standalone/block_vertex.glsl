// What the standalone variant of ../block_vertex.glsl works out beforehand for block_face.glsl.
#include "vertex_air.glsl"
#include "blocks.glsl"

void prepare_face(vec3 position, mat3 axes, Look look) {
    vec3 normal = axes[2];
    offset = position - frame.viewer.xyz;
    air = air_behind(offset);
    vanishing = 4.0 / frame.reach;
    in_shadow_map.xyz = on_shadow_map(position, normal);
    in_shadow_map.w = mapped_part(in_shadow_map.xyz);
    face_normal = vec4(normal, max(dot(normal, frame.towards_light.xyz), 0.0));
    open_sky = vec4(skylight_on(normal), lamp_shading(normal));
    emission_and_tone = vec2(exposed_emission(look.emission), 1.0 / (3.0 * look.mean + 0.003));
    face_size = vec3(size_of(quad.x) - 1e-3, layer_of(look.layer_and_flags));
    corners = uvec4(quad.yz, 0, uint(size_of(quad.x).x) + 1u);
#ifdef LIQUID
    corners.z = quad_liquid;
#endif

    // Upright, and the right way round as seen from outside; north is up on a top.
    bool level = normal.y != 0.0;
    on_face = vec4(on_quad, on_quad * vec2(is_mirrored(axes) && !level ? -1.0 : 1.0, normal.y > 0.0 ? 1.0 : -1.0));

    if ((quad.w & turned) != 0u) on_face.zw = on_face.wz;
    vec3 at = anchored(position), tone = vec3(1.0);
#ifdef LIQUID
    // A sloping river's quads are single voxels, so their corners tell enough. What falls is as fast as rapids.
    vec2 place = floor(on_quad + 0.5);
    vec2 current = (page_bytes(quad_liquid + uint(place.y) * corners.w + uint(place.x)).zw * 255.0 - 128.0) / 30.0;
    on_waves = vec4(at.xz + at.y - frame.seconds / 8.0, level ? current : vec2(-2.1)) / 16.0;
    drift.xy = fract(frame.seconds + vec2(0.0, 0.5)) - 0.5;
    drift.z = 2.0 * abs(drift.x);
#endif
    if ((look.layer_and_flags & molten) != 0u) tone = 0.85 + vec3(0.3, 0.9, 0.9) * (noise_at((at.xz + at.y) / 128.0 + frame.seconds / 128.0).g - 0.5);
    if ((look.layer_and_flags & mottled) != 0u) {
        // Each level has a tone of its own, or steps that lead down would not show.
        float steps = level ? float((int(lowest_voxel.y) + frame.base.y & 0xffff) % 3 - 1) : 0.0;
        tone += vec3(0.4, 0.18, 0.02) * (noise_at(at.xz / 1024.0).g - 0.5) + 0.055 * steps;
    }
    face_tint = look.tint * tone * frame.exposure;
}
