#version 450
#include "platform.glsl"
#include "frame.glsl"
#include "air.glsl"
#include "light.glsl"
#include "page.glsl"
#include "weathering.glsl"
#include "dissolve.glsl"
#define BETWEEN in
#include "smooth.glsl"

TEXTURE(2) uniform sampler2DArray rock_textures;

struct Rock {
    vec3 color, slope;
    float height, gloss, glow, mottling, emission, mean;
    float shining, with_maps;  // By emission maps, and the share that has those.
};

// 0 to 1, with a feature every 2^shift metres; `shift` is at most 5.
float cloud(vec3 at, int shift) {
    vec3 p = at / float(1 << shift);
    ivec3 origin = frame.base.xyz >> shift;
    int level = int(floor(p.y)) + origin.y;
    return mix(value_noise(p.xz, origin.xz + level * ivec2(131, 57)),
               value_noise(p.xz, origin.xz + (level + 1) * ivec2(131, 57)), smoothstep(0.0, 1.0, fract(p.y)));
}

// Triplanar mapping: adds a material's textures along each axis, weighted by the normal.
void add_material(inout Rock rock, uint material, float share, vec3 normal, vec3 warped, mat2x3 spread) {
    vec3 weights = max(abs(normal) - 0.4, 0.0);
    weights *= weights;
    weights *= share / (weights.x + weights.y + weights.z);
    for (int axis = 0; axis < 3; ++axis) {
        float weight = weights[axis];
        if (weight < 0.004) continue;
        Look look = look_at(material * 3u + (axis != 1 ? 1u : normal.y > 0.0 ? 0u : 2u));
        mat2x3 plane = axis == 0 ? mat2x3(0, 0, 1, 0, -1, 0) : axis == 1 ? mat2x3(1, 0, 0, 0, 0, 1) : mat2x3(1, 0, 0, 0, -1, 0);
        vec3 at = vec3(warped * plane / 4.0, float(look.layer_and_flags & 0xffffu));
        vec2 dx = spread[0] * plane / 4.0, dy = spread[1] * plane / 4.0;
        vec4 relief = textureGrad(rock_textures, at + vec3(0, 0, 1), dx, dy);
        float maps = float((look.layer_and_flags & has_maps) != 0u);
        rock.color += weight * look.tint * textureGrad(rock_textures, at, dx, dy).rgb;
        rock.slope += weight * (plane * (relief.xy - 0.5) * 4.0) * relief_of(look.layer_and_flags);
        rock.height += weight * mix(relief.z, 0.5, maps);
        rock.shining += weight * maps * relief.z;
        rock.with_maps += weight * maps;
        rock.gloss += weight * look.gloss * relief.a;
        rock.glow += weight * look.glow;
        rock.emission += weight * look.emission;
        rock.mean += weight * look.mean;
        if ((look.layer_and_flags & mottled) != 0u) rock.mottling += weight;
    }
}

// Light that has come through translucent rock to leave it at `at`: from above, and in patches.
// Where its way was long the colour deepens, since each metre filters it again.
vec3 inner_light(vec3 color, vec3 at, vec3 direction, float thinness) {
    float patches = 0.62 * cloud(at, 4) + 0.26 * cloud(at * vec3(1, 2, 1), 2) + 0.12 * cloud(at, 0);
    float clear = smoothstep(0.25, 1.0, patches + 0.2 * direction.y + thinness);
    return power(clamp(color, 1e-3, 1.0), vec3(mix(2.5, 0.6, clear))) * mix(0.16, 1.25, clear * clear);
}

// Sheets of cracks at three depths, which slide over each other as the eye moves.
float flaws_within(vec3 surface, vec3 direction, vec3 normal, float far) {
    float sum = 0.0, level = log2(max(far * frame.pixel_angle * 4.0, 1.0));
    for (int i = 0; i < 3; ++i) {
        vec3 at = surface + direction * (0.25 + 0.55 * float(i)) / max(-dot(direction, normal), 0.5);
        vec2 place = (i == 0 ? at.xz + at.y * vec2(0.5, 1.0) : i == 1 ? at.zy + at.x * vec2(1.0, -0.5) : at.xy - at.z * vec2(0.5, 1.0)) / 32.0;
        sum += noise_level(place, level + 0.5 * float(i)).a * smoothstep(0.35, 0.75, noise_level(place / 4.0, 0.0).g) * (0.5 - 0.13 * float(i));
    }
    return sum * (1.0 - smoothstep(6.0, 18.0, far));
}

// The gradient along the surface of something that is interpolated over it. `spread` is the position's derivatives.
vec3 slope_of(float value, mat2x3 spread) {
    vec3 across = cross(spread[0], spread[1]);
    vec3 slope = (cross(spread[1], across) * dFdx(value) + cross(across, spread[0]) * dFdy(value)) / max(dot(across, across), 1e-20);
    return slope / max(length(slope), 1.0);
}

void main() {
    dissolve();
    vec3 facing = normalize(normal_and_occlusion.xyz + 1e-5), from_eye = position - frame.eye[view_index].xyz;
    mat2x3 spread = mat2x3(dFdx(position), dFdy(position)) * 0.7;
    float ambient_occlusion = normal_and_occlusion.w;

    // Noise frays the border between materials, which would otherwise show the grid.
    vec3 parts = vec3(1.0, 0.0, 0.0);
    if (materials.x != materials.y || materials.x != materials.z) {
        parts = max(shares, 0.0);
        parts *= 0.35 + vec3(cloud(position + 8.0 * float(materials.x), 0), cloud(position + 8.0 * float(materials.y), 0),
                             cloud(position + 8.0 * float(materials.z), 0));
        // Far off, where a metre is a few pixels, a gentle blend would look blurred.
        parts = power(parts, vec3(1.0 + 3.0 * smoothstep(8.0, 40.0, length(from_eye))));
        parts /= parts.x + parts.y + parts.z;
    }
    Rock rock = Rock(vec3(0.0), vec3(0.0), 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0);
    // A slow warp takes the textures off their grid, so that no repeat lines up with the next.
    vec3 anchor = anchored(position);
    vec2 bend = noise_level((anchor.xz + anchor.y * vec2(1.0, -1.0)) / 512.0, 0.0).gb - 0.5;
    vec3 warped = position + 3.5 * vec3(bend, bend.x - bend.y);
    for (int i = 0; i < 3; ++i) add_material(rock, materials[i], parts[i], facing, (look_at(materials[i] * 3u + 1u).layer_and_flags & mottled) != 0u ? warped : position, spread);
    if (stain.a > 0.01) {
        float cover = smoothstep(0.3, 0.6, stain.a + 0.4 * (cloud(position * 2.0, 0) - 0.5) + 0.3 * (0.5 - rock.height));
        rock.color = stained(rock.color, rock.mean, vec4(max(stain.rgb, 0.0) / stain.a, cover));
        rock.glow *= 1.0 - cover;
        rock.gloss *= 1.0 - 0.8 * cover;
    }
    if (rock.mottling > 0.0) {
        float drift = cloud(position * vec3(1, 2, 1), 3) + 0.6 * cloud(position, 1) - 0.8;
        rock.color *= 1.0 + rock.mottling * drift * vec3(0.6, 0.52, 0.4);
        Weathering weathered = weathering_at(position, facing, length(from_eye) * frame.pixel_angle);
        rock.color *= mix(vec3(1.0), weathered.tone, rock.mottling);
        rock.slope += weathered.slope * rock.mottling;
    }

    vec3 normal = normalize(facing - rock.slope + facing * dot(rock.slope, facing)), view = normalize(from_eye);
    VertexLight baked = VertexLight(clamp(levels, 0.0, 31.0), bounce, min(ambient_occlusion, 1.0));
    float wet = wetness_at(position, facing, baked);
    rock.color *= 1.0 - 0.25 * wet;
    rock.gloss = max(rock.gloss, 0.6 * wet);
    Shine shine = light_on(Lit(position, facing, normal, slope_of(max(levels.r, max(levels.g, levels.b)), spread / 0.7), 0.9, rock.gloss, 0.0), baked);
    vec3 color = lit(rock.color, shine.light / (1.0 + 2.0 * rock.glow), rock.emission, rock.with_maps > 0.5 ? rock.shining : -1.0) + shine.glint;
    float day = daylight(baked);
    vec3 mirrored = reflect(view, normal);
    vec3 surroundings = (frame.has_sky != 0.0 ? sky_color(mirrored) : frame.ambient.rgb) * day + lamps_on(baked, 0.0) * 0.5;
    if (rock.glow > 0.0) {
        vec3 bent = refract(view, normal, 0.76);
        float thinness = 0.45 * (min(ambient_occlusion, 1.5) - 1.0) * power(1.0 + dot(view, facing), 0.7) + 0.25 * (rock.height - 0.5);
        color += rock.glow * inner_light(rock.color, position + bent * 5.0, bent, thinness);
        color += min(rock.glow, 1.0) * sqrt(rock.color) * flaws_within(anchor, bent, facing, length(from_eye));
        surroundings += inner_light(mix(rock.color, vec3(0.35, 0.7, 0.95), 0.7), position + mirrored * 8.0, mirrored, 0.08);
    }
    if (rock.gloss > 0.0) {
        float grazing = power(clamp(1.0 + dot(view, normal), 0.0, 1.0), 3.0);
        color += surroundings * rock.gloss * mix(0.04, 0.95, grazing) * min(ambient_occlusion, 1.0);
    }

    if (frame.wireframe != 0.0) {
        // Marching cubes' edges lie, but for the diagonals, in the planes through voxels' centres.
        vec3 gap = abs(fract(position) - 0.5) / max(abs(spread[0]) + abs(spread[1]), 1e-6);
        color = mix(color * 0.3, vec3(0.2, 1.0, 0.8), clamp(1.0 - min(gap.x, min(gap.y, gap.z)), 0.0, 1.0));
    }
    pixel = to_pixel(through_air(with_brush(color, position), from_eye, day));
}
