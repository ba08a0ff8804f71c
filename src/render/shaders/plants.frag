#version 450
#include "platform.glsl"
#include "frame.glsl"
#include "air.glsl"
#include "light.glsl"
#include "page.glsl"
#define CUTS_OUT
#include "dissolve.glsl"
#define BETWEEN in
#include "plants.glsl"

#include "block_textures.glsl"

void main() {
    dissolve();
    Look look = look_at(plant.y);
    float layer = layer_of(look.layer_and_flags), side = texels_across(layer);
    // Texels stay crisp up close, with edges one pixel soft.
    vec2 texel = clamp(uv * side, 0.5, side - 0.5), border = floor(texel + 0.5);
    vec2 at = (border + clamp((texel - border) / clamp(fwidth(uv * side), 1e-3, 1.0), -0.5, 0.5)) / side;
    vec4 albedo = block_texel(vec3(at, layer), dFdx(uv) * 0.8, dFdy(uv) * 0.8);
    // Smaller mip levels thin a stem out, so less of one is enough there.
    cut_out(albedo.a, mix(0.5, 0.15, smoothstep(0.1, 0.4, fwidth(uv.y))));

    const vec3 up = vec3(0.0, 1.0, 0.0);
    VertexLight baked = vertex_light_from(vertex_light_words(plant.x));
    vec3 color = lit(albedo.rgb * look.tint, light_on(Lit(position, up, up, vec3(0.0), 0.01, 0.0, 0.0), baked).light, look.emission, -1.0);
    if (plant.z != 0u) color = color * 1.3 + 0.1 / frame.exposure;
    vec3 from_eye = position - frame.eye[view_index].xyz;
    pixel = to_pixel(through_air(color, from_eye, daylight(baked)));
}
