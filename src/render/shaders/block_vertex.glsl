// The vertex shader of quads. With LIQUID defined, it lowers their corners.
#include "frame.glsl"
#include "page.glsl"
#include "instance.glsl"
#include "blocks.glsl"
#include "wind.glsl"
#ifdef STANDALONE
#include "standalone/block_vertex.glsl"
#endif

void main() {
    dissolve();
    uint index = page_vertex();
    uint shape = page_word(index >> 2 << 1), look = page_word((index >> 2 << 1) + 1u);
    mat3 axes = axes_of(shape);
    vec2 corner = vec2(index & 1u, index >> 1 & 1u);
    if (is_mirrored(axes)) corner = corner.yx;
    lowest_voxel = instance_origin + vec3(shape & 31u, shape >> 5 & 31u, shape >> 10 & 31u);
    #ifdef LIQUID
    const uint trim = 0u;
#else
    // As QuadTrim.
    uint trim = first_trim == 0u ? 0u : page_word(first_trim + (index >> 2));
#endif
    vec4 cut = vec4(uvec4(trim) >> uvec4(0, 4, 8, 12) & 15u) / 16.0;
    on_quad = mix(cut.xy, size_of(shape) - cut.zw, corner);
    quad.x = shape = shape & 0xfffffffu | trim >> 16 << 28;

    // Where a corner meets another quad's edge, rounding could open a crack that sparkles. Growing
    // every quad by a small part of a pixel closes it; a slanting one needs more.
    vec3 from_eye = point_on(axes, on_quad) - frame.eye[view_index].xyz;
#ifdef LIQUID
    quad_liquid = first_liquid_corner + (look >> 13) * 2u;
    from_eye.y -= liquid_corner(quad_liquid + uint(on_quad.y * (size_of(shape).x + 1.0) + on_quad.x)).y;
#endif
    float far = length(from_eye);
    vec2 slant = abs(vec2(dot(from_eye, axes[0]), dot(from_eye, axes[1])));
    slant /= max(abs(dot(from_eye, axes[2])), far / 32.0);
    vec2 growth = (corner * 2.0 - 1.0) * (1.0 + slant) * (far * frame.pixel_angle / 48.0 + 2e-5);
    on_quad += growth;
    from_eye += axes[0] * growth.x + axes[1] * growth.y;

    uint facing = trim >> 20 & 3u;
    Look surface = look_at((look & 8191u) * 3u + (facing == 0u ? uint(1.0 - axes[2].y) : facing - 1u));
    uint first = (look >> 13) * 2u;
    quad = uvec4(shape, first_light + first * 2u, first_stain == 0u ? 0u : first_stain + first, surface.layer_and_flags | trim >> 2 & turned);
    emission_and_mean = vec2(surface.emission, surface.mean);
    tint = surface.tint;
    gloss = surface.gloss;
    vec3 swayed = from_eye;
#if !defined(LIQUID) && !defined(CASTING)  // Shadow maps are kept from frame to frame.
    vec3 at = from_eye + frame.eye[view_index].xyz;
    if ((surface.layer_and_flags & sways) != 0u) swayed += blown(at) * 0.3 * (1.0 - smoothstep(30.0, 60.0, distance(at, frame.viewer.xyz)));
#endif
    gl_Position = frame.to_clip[view_index] * vec4(swayed, 1.0);
#ifdef STANDALONE
    prepare_face(from_eye + frame.eye[view_index].xyz, axes, surface);
#endif
}
