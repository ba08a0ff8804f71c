// What the standalone variant of ../block_vertex.glsl works out beforehand for block_face.glsl.
#include "vertex.glsl"
#include "blocks.glsl"

void prepare_face(vec3 position, mat3 axes, uint flags) {
    light_vertex(position, axes[2]);
    face_normal = axes[2];
    const uvec3 primes = uvec3(0x9e3779b1u, 0x85ebca77u, 0xc2b2ae3du);
    uvec3 first = uvec3(ivec3(lowest_voxel) + frame.base.xyz) * primes;
    hash_steps = uvec3(first.x + first.y + first.z, axes[0].x != 0.0 ? primes.x : primes.z, axes[1].y != 0.0 ? primes.y : primes.z);

    // Upright, and the right way round as seen from outside; north is up on a top.
    bool level = axes[2].y != 0.0;
    on_textures.xy = on_quad * vec2(is_mirrored(axes) && !level ? -1.0 : 1.0, axes[2].y > 0.0 ? 1.0 : -1.0);
    shuffles = vec2(notEqual(uvec2(flags) & uvec2(shuffle_x, shuffle_y), uvec2(0))) / 16.0;

    vec3 at = anchored(position);
    bool is_molten = (flags & molten) != 0u, is_mottled = (flags & mottled) != 0u;
    on_textures.zw = is_molten ? (at.xz + at.y) / 32.0 + frame.seconds / 128.0 : at.xz / 1024.0;
    mottling = is_molten ? vec3(0.3, 0.9, 0.9) : is_mottled ? vec3(0.4, 0.18, 0.02) : vec3(0.0);
    // Each level has a tone of its own, or steps that lead down would not show.
    if (is_mottled && level) tint *= 1.0 + 0.055 * float((int(lowest_voxel.y) + frame.base.y & 0xffff) % 3 - 1);
    if (is_molten) tint *= 0.85;
}
