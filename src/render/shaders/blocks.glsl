// What the two stages that draw blocks share. BETWEEN is `out` in one and `in` in the other.

#ifdef STANDALONE  // It has varyings of its own.
vec2 on_quad;
uvec4 quad;
uint quad_liquid;
#else
VARYING(0) BETWEEN vec2 on_quad;  // Voxels along its width and height.
VARYING(2) flat BETWEEN uvec4 quad;  // Its shape; its first vertex light and stain; its layer and flags.
#ifdef LIQUID
VARYING(5) flat BETWEEN uint quad_liquid;  // The word of its first LiquidCorner.
#endif
#endif
#if defined(CASTING) || defined(STANDALONE)  // A shadow needs no more.
vec3 lowest_voxel, tint;
float gloss;
vec2 emission_and_mean;
#else
VARYING(1) flat BETWEEN vec3 lowest_voxel;
VARYING(3) flat BETWEEN vec3 tint;
VARYING(4) flat BETWEEN vec2 emission_and_mean;
VARYING(6) flat BETWEEN float gloss;
#endif

// In `quad`, the top 4 bits of the shape are the trim's depth, and this one of the flags is set if it is turned.
const uint turned = 1u << 20;

vec2 size_of(uint shape) { return vec2(shape >> 15 & 31u, shape >> 20 & 31u) + 1.0; }

// Columns: along the width, along the height, and the normal. The order is that of Face.
mat3 axes_of(uint shape) {
    uint face = shape >> 25 & 7u;
    vec3 axis = vec3(equal(uvec3(face >> 1), uvec3(2, 1, 0)));
    return mat3(vec3(1.0 - axis.x, 0.0, axis.x), vec3(0.0, 1.0 - axis.y, axis.y),
                axis * ((face & 1u) == 0u ? -1.0 : 1.0));
}

// Whether width, height and normal are left-handed, so that the quad is seen mirrored.
bool is_mirrored(mat3 axes) { return dot(cross(axes[0], axes[1]), axes[2]) < 0.0; }

vec3 point_on(mat3 axes, vec2 position) {
    return lowest_voxel + axes * vec3(position, float(quad.x >> 28) / -16.0) + max(axes[2], 0.0);
}
