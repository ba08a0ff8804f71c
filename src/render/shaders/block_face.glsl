// The place on a block's face that a fragment shows, and its colour and light.
#include "frame.glsl"
#include "air.glsl"
#include "light.glsl"
#include "page.glsl"
#include "dissolve.glsl"
#define BETWEEN in
#include "blocks.glsl"

#include "block_textures.glsl"

struct Spot {
    vec3 point, normal, from_eye;
    vec4 albedo;
    vec3 color;  // As it leaves the surface.
    vec3 light;  // That falls on it.
    float daylight;
    float depth;  // Of a liquid, in metres.
    vec2 current;  // Of a liquid, in metres a second.
};

// Texels stay crisp up close, with edges one pixel soft. `spread` is blocks a pixel. Returns the place
// on the texture, and the directions in the world of its right and its bottom.
vec3 on_texture(mat3 axes, vec2 within, vec2 spread, uint voxel_hash, out mat2x3 directions) {
    float layer = layer_of(quad.w), side = texels_across(layer);
    vec2 margin = max(0.5 * min(spread * side, 1.0), 1e-4);
    vec2 texel = clamp(within * side, margin, side - margin);
    vec2 border = floor(texel + 0.5);
    vec2 uv = (border + clamp((texel - border) / (2.0 * margin), -0.5, 0.5)) / side;
    // Upright, and the right way round as seen from outside; north is up on a top.
    vec2 ways = vec2(is_mirrored(axes) && axes[2].y == 0.0 ? -1.0 : 1.0, axes[2].y > 0.0 ? 1.0 : -1.0);
    uv = 0.5 + (uv - 0.5) * ways;
    directions = mat2x3(axes[0] * ways.x, axes[1] * ways.y);
    if ((quad.w & turned) != 0u) {
        uv = uv.yx;
        directions = mat2x3(directions[1], directions[0]);
    }
    vec2 shuffles = vec2(notEqual(quad.ww & uvec2(shuffle_x, shuffle_y), uvec2(0)));
    return vec3(uv + shuffles * vec2(voxel_hash & 15u, voxel_hash >> 4 & 15u) / 16.0, layer);
}

// Its slopes along the texture, how far it shines by itself, and its share of the gloss. With no maps,
// dark texels count as low.
vec4 finish_at(vec3 place, mat2 slopes, float shade) {
    if ((quad.w & has_maps) != 0u) {
        vec4 maps = block_texel(place + vec3(0.0, 0.0, place.z >= 0.0 ? 1.0 : -1.0), slopes[0], slopes[1]);
        return vec4((maps.xy - 0.5) * 4.0, maps.zw);
    }
    float stride = 1.0 / texels_across(place.z);
    if (length(slopes[0]) > 4.0 * stride) return vec4(0.0, 0.0, 0.0, 1.0);
    // Only the higher of two texels is bevelled, or light would fill the mortar in.
    vec4 beside;
    for (int i = 0; i < 4; ++i) beside[i] = block_texel(place + vec3(1 - i % 2, i % 2, 0) * (i < 2 ? stride : -stride), slopes[0], slopes[1]).g;
    vec4 drops = min(beside - shade, 0.0) / (beside + shade + 0.02);
    return vec4(1.5 * (drops.xy - drops.zw), 0.0, 1.0);
}

// Towards a clean neighbour a stain breaks up, texel by texel.
vec4 stain_at(uint word, vec2 within, vec2 spread, uint voxel_hash) {
    uint stain = page_word(word);
    vec2 texel = (floor(within * 16.0) + 0.5) / 16.0;
    vec4 gaps = mix(vec4(1.0), vec4(texel.x, 1.0 - texel.x, texel.y, 1.0 - texel.y), vec4(uvec4(stain) >> uvec4(25, 26, 27, 28) & 1u));
    float inside = 1.0 - length(max(1.0 - gaps / 0.45, 0.0));
    float ragged = 0.65 * value_noise(texel * 4.0, ivec2(voxel_hash >> 8)) + 0.35 * random(ivec3(within * 16.0, voxel_hash));
    float cover = mix(smoothstep(-0.15, 0.15, inside - ragged * 0.85), max(inside, 0.0), smoothstep(0.05, 0.2, spread.x));
    return stain_from(stain) * vec4(1.0, 1.0, 1.0, cover);
}

// 1 on the lines, one pixel wide, that lie `gap` away.
float line(vec2 gap, vec2 spread, float pixels) {
    vec2 away = gap / max(spread, 1e-6);
    return clamp(pixels - min(away.x, away.y), 0.0, 1.0);
}

Spot find_spot() {
    dissolve();
    mat3 axes = axes_of(quad.x);
    vec2 size = size_of(quad.x), spread = fwidth(on_quad);
    // Multisampling shades at pixel centres, which may lie off the quad.
    vec2 position = clamp(on_quad, vec2(0.0), size - 1e-4);
    vec2 cell = floor(position), within = position - cell;
    vec3 voxel = lowest_voxel + axes[0] * cell.x + axes[1] * cell.y;
    uint voxel_hash = hash(ivec3(voxel) + frame.base.xyz);
    uint row = uint(size.x) + 1u, corner = uint(cell.y) * row + uint(cell.x);

    Spot spot;
    spot.point = point_on(axes, position);
    spot.normal = axes[2];
    spot.from_eye = spot.point - frame.eye[view_index].xyz;
    mat2 slopes = mat2(dFdx(on_quad), dFdy(on_quad)) * 0.6;
    mat2x3 directions;
    vec3 place = on_texture(axes, within, spread, voxel_hash, directions);
    spot.albedo = block_texel(place, slopes[0], slopes[1]);
#ifdef LIQUID
    const vec4 finish = vec4(0.0);
#else
    vec4 finish = finish_at(place, slopes, spot.albedo.g);
#endif
    spot.albedo.rgb *= tint;
    if (quad.z != 0u) {
        vec4 stain = stain_at(quad.z + corner, within, spread, voxel_hash);
        spot.albedo.rgb = stained(spot.albedo.rgb, emission_and_mean.y, stain);
    }
    if ((quad.w & mottled) != 0u) {
        float drift = value_noise(voxel.xz / 32.0, frame.base.xz >> 5) - 0.5;
        float speckle = float(voxel_hash >> 24) / 255.0 - 0.5;
        // Each level has a tone of its own, or steps that lead down would not show.
        float level = float((int(voxel.y) + frame.base.y & 0xffff) % 3 - 1);
        spot.albedo.rgb *= 1.0 + drift * vec3(0.4, 0.18, 0.02) + speckle * 0.07 + level * 0.055;
    }
    if ((quad.w & molten) != 0u) {
        float heat = value_noise(spot.point.xz + spot.point.y, frame.base.xz);
        spot.albedo.rgb *= 0.85 + vec3(0.15, 0.45, 0.45) * sine(heat * 9.0 + turning(1.1));
    }

    uint low = quad.y + corner * 2u, high = low + row * 2u;
    mat2x4 below = vertex_light_words(low) * (1.0 - within.x) + vertex_light_words(low + 2u) * within.x;
    mat2x4 above = vertex_light_words(high) * (1.0 - within.x) + vertex_light_words(high + 2u) * within.x;
    VertexLight baked = vertex_light_from(below * (1.0 - within.y) + above * within.y);
    spot.daylight = daylight(baked);
#ifdef LIQUID
    uint near = quad_liquid + corner;
    vec4 liquid = mix(mix(page_bytes(near), page_bytes(near + 1u), within.x),
                      mix(page_bytes(near + row), page_bytes(near + row + 1u), within.x), within.y);
    spot.depth = liquid.x * (255.0 / 16.0);
    spot.current = (liquid.zw * 255.0 - 128.0) / 30.0;  // As LiquidCorner.
#endif

    vec3 along = (mix(vertex_light_words(low + 2u)[0], vertex_light_words(high + 2u)[0], within.y) - mix(vertex_light_words(low)[0], vertex_light_words(high)[0], within.y)).rgb;
    vec3 upwards = (above[0] - below[0]).rgb, shares = lamplight(baked.levels.rgb);
    shares /= shares.r + shares.g + shares.b + 1e-4;
    vec3 bumped = normalize(spot.normal - directions * finish.xy * relief_of(quad.w));
    float wet = wetness_at(spot.point, spot.normal, baked), shiny = max(gloss * finish.w, 0.6 * wet);
    spot.albedo.rgb *= 1.0 - 0.25 * wet;
    float thinness = (quad.w & sways) == 0u ? 0.0 : 0.25 + 0.3 * max(dot(normalize(spot.from_eye), frame.towards_light.xyz), 0.0);
    #ifdef LIQUID
    // Light passes through a fall, so its steps and its faces are lit much alike.
    bumped = normalize(bumped + vec3(0.0, 1.5, 0.0));
    thinness = spot.normal.y == 0.0 ? 0.4 : 0.0;
#endif
    Shine shine = light_on(Lit(spot.point, spot.normal, bumped, axes[0] * dot(along, shares) + axes[1] * dot(upwards, shares), 0.01, shiny, thinness), baked);
    spot.light = shine.light;
    spot.color = lit(spot.albedo.rgb, spot.light, emission_and_mean.x, (quad.w & has_maps) != 0u ? finish.z : -1.0);
    if (shiny > 0.0) {
        vec3 view = normalize(spot.from_eye);
        float grazing = power(1.0 + dot(view, bumped), 4.0);
        spot.color += shine.glint + sky_color(reflect(view, bumped)) * (spot.daylight * shiny * mix(0.02, 0.5, min(grazing, 1.0)) * baked.ambient_occlusion);
    }

    if (frame.highlight.w != 0.0 && voxel == frame.highlight.xyz) {
        float rim = line(min(within, 1.0 - within), spread, 2.2);
        spot.color = mix(spot.color * 1.2 + 0.015 / frame.exposure, vec3(0.9 / frame.exposure), rim);
        spot.albedo.a = max(spot.albedo.a, rim);
    }
    if (frame.wireframe != 0.0) {
        spot.color = mix(spot.color * 0.3, vec3(0.2, 1.0, 0.8), line(min(position, size - position), spread, 0.9));
    }
    spot.color = with_brush(spot.color, spot.point);
    return spot;
}

vec4 pixel_of(Spot spot) { return to_pixel(through_air(spot.color, spot.from_eye, spot.daylight)); }
