#version 450
#include "platform.glsl"
#include "frame.glsl"
#include "air.glsl"
#include "light.glsl"
#include "page.glsl"
#include "dissolve.glsl"
#define BETWEEN in
#include "plants.glsl"

#include "block_textures.glsl"

void main() {
    dissolve();
    Look look = look_at(plant.y);
    float layer = layer_of(look.layer_and_flags), side = texels_across(layer);
    vec2 at = (clamp(floor(uv * side), 0.0, side - 1.0) + 0.5) / side;
    vec4 albedo = block_texel(vec3(at, layer), dFdx(uv) * 0.5, dFdy(uv) * 0.5);
    // Smaller mip levels thin a stem out, so less of one is enough there.
    if (albedo.a < mix(0.5, 0.15, smoothstep(0.1, 0.4, fwidth(uv.y)))) discard;

    VertexLight baked = vertex_light_from(vertex_light_words(plant.x));
    vec3 color = lit(albedo.rgb * look.tint, light_on(position, vec3(0.0, 1.0, 0.0), baked, 0.01), look.emission);
    if (plant.z != 0u) color = color * 1.3 + 0.1 / frame.exposure;
    vec3 from_eye = position - frame.eye[view_index].xyz;
    pixel = to_pixel(through_air(color, from_eye, daylight(baked)), from_eye);
}
