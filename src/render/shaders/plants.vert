#version 450
#include "platform.glsl"
#include "frame.glsl"
#include "page.glsl"
#include "instance.glsl"
#include "plants.glsl"
#include "wind.glsl"
#ifdef STANDALONE
#include "standalone/plants.glsl"
#endif

void main() {
    dissolve();
    uint index = page_vertex();
    uint shape = page_word(index >> 2 << 1), look = page_word((index >> 2 << 1) + 1u);
    vec3 voxel = instance_origin + vec3(shape & 31u, shape >> 5 & 31u, shape >> 10 & 31u);
    vec2 corner = vec2(index & 1u, index >> 1 & 1u);
    uv = vec2(corner.x, 1.0 - corner.y);

    // It stands on a floor, hangs from a ceiling, and leans out from a wall.
    uint anchor = shape >> 15 & 7u;
    vec3 outwards = vec3(equal(uvec3(anchor >> 1), uvec3(2, 1, 0))) * ((anchor & 1u) == 0u ? 1.0 : -1.0);
    vec3 up = outwards.y != 0.0 ? outwards : normalize(vec3(0.0, 1.0, 0.0) + outwards * 0.45);
    vec3 root = voxel + 0.5 - outwards * 0.5 - vec3(0.0, 0.42 * (1.0 - abs(outwards.y)), 0.0);
    vec3 across = vec3(1.0, 0.0, (shape >> 25) == 0u ? 1.0 : -1.0);
    across = normalize(across - up * dot(across, up));
    // LOD nodes have no plants, so they shrink away before the chunks end.
    float size = frame.detail > 0.0 ? 1.0 - smoothstep(0.7, 1.0, distance(root, frame.viewer.xyz) / frame.detail) : 1.0;
    position = root + (across * (corner.x - 0.5) + up * corner.y) * size;
    float sky = page_bytes(first_light + (look >> 13) * 4u).w * (255.0 / 8.0);
    if ((look_at((look & 8191u) * 3u + 1u).layer_and_flags & sways) != 0u) position += blown(root) * (corner.y * size * smoothstep(20.0, 29.0, sky));
    gl_Position = frame.to_clip[view_index] * vec4(position - frame.eye[view_index].xyz, 1.0);

    bool marked = frame.highlight.w != 0.0 && voxel == frame.highlight.xyz;
    plant = uvec3(first_light + (look >> 13) * 4u, (look & 8191u) * 3u + 1u, uint(marked));
#ifdef STANDALONE
    VertexLight baked = vertex_light_from(vertex_light_words(plant.x));
    light_vertex(position, vec3(0.0, 1.0, 0.0), baked);
    Look surface = look_at(plant.y);
    plant_tint = surface.tint * baked.bounce;
    layer_and_emission = vec2(layer_of(surface.layer_and_flags), exposed_emission(surface.emission));
#endif
}
