#version 450
#include "platform.glsl"
#include "frame.glsl"
#include "page.glsl"
#include "instance.glsl"
#include "smooth.glsl"
#ifdef STANDALONE
#include "standalone/gouraud.glsl"
#endif

// Five words make a PackedVertex.
void main() {
    dissolve();
    uint index = page_vertex(), at = first_vertex + index * 5u;
    VertexLight baked = vertex_light_from(vertex_light_words(first_light + index * 2u));
    levels = baked.levels;
    bounce = baked.bounce;
    stain = stain_from(first_stain == 0u ? 0u : page_word(first_stain + index));
    uvec4 low = uvec4(page_word(at), page_word(at + 1u), page_word(at + 2u), page_word(at + 3u)), high = low >> 16;
    low &= 0xffffu;
    position = instance_origin + vec3(low.x, high.x, low.y) / 1024.0;
    shares = vec3(equal(uvec3(high.y), uvec3(0, 1, 2)));
    materials = uvec3(low.z, high.z, low.w);
    normal_and_occlusion = vec4(unpackSnorm4x8(page_word(at + 4u)).xyz, float(high.w) / 32768.0);
    gl_Position = frame.to_clip[view_index] * vec4(position - frame.eye[view_index].xyz, 1.0);
#ifdef STANDALONE
    light_vertex(position, normal_and_occlusion.xyz, VertexLight(levels, bounce, normal_and_occlusion.w));
    // How clear translucent rock is: from above, and in patches.
    vec3 view = normalize(position - frame.eye[view_index].xyz), inside = anchored(position) + view * 4.0;
    float patches = 0.75 * noise_at((inside.xz + inside.y) / 256.0).r + 0.25 * noise_at((inside.zy - inside.x) / 128.0).g;
    view_and_thinness = vec4(view, patches + 0.45 * normal_and_occlusion.w + 0.2 * view.y - 0.8);
    indirect *= bounce;
    uint first = materials[high.y] * 3u;
    Look side = look_at(first + 1u), level = look_at(first + (normal_and_occlusion.y > 0.0 ? 0u : 2u));
    rock_tint = mix(side.tint, level.tint, smoothstep(0.5, 0.85, abs(normal_and_occlusion.y)));
    finish = vec4(side.gloss, side.glow, exposed_emission(side.emission), side.mean);
#endif
}
