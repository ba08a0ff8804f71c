// For the standalone variant of a vertex shader of chunks.
#include "vertex_air.glsl"
#include "varyings.glsl"

void light_vertex(vec3 at, vec3 normal) {
    eye_offset = at - frame.eye[view_index].xyz;
    // Clear of the surface's own texels.
    vec3 clip = (frame.to_shadow[0] * vec4(at + normal * (2.0 * frame.shadow_texels[0]), 1.0)).xyz;
    in_shadow_map = frame.cascades > 0.0 ? vec3(clip.xy * 0.5 + 0.5, clip.z + 2.0 / 65535.0) : vec3(2.0);
    air = air_behind(eye_offset);
    open_sky = vec4(skylight_on(normal), lamp_shading(normal));
}
