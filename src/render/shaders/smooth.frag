#version 450
#include "platform.glsl"
#include "frame.glsl"
#include "air.glsl"
#include "light.glsl"
#include "page.glsl"
#include "dissolve.glsl"
#define BETWEEN in
#include "smooth.glsl"

TEXTURE(2) uniform sampler2DArray rock_textures;

struct Rock {
    vec3 color, slope;
    float height, gloss, glow, mottling, emission, mean;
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
void add_material(inout Rock rock, uint material, float share, vec3 normal, mat2x3 spread) {
    vec3 weights = max(abs(normal) - 0.4, 0.0);
    weights *= weights;
    weights *= share / (weights.x + weights.y + weights.z);
    for (int axis = 0; axis < 3; ++axis) {
        float weight = weights[axis];
        if (weight < 0.004) continue;
        Look look = look_at(material * 3u + (axis != 1 ? 1u : normal.y > 0.0 ? 0u : 2u));
        mat2x3 plane = axis == 0 ? mat2x3(0, 0, 1, 0, -1, 0) : axis == 1 ? mat2x3(1, 0, 0, 0, 0, 1) : mat2x3(1, 0, 0, 0, -1, 0);
        vec3 at = vec3(position * plane / 4.0, float(look.layer_and_flags & 0xffffu));
        vec2 dx = spread[0] * plane / 4.0, dy = spread[1] * plane / 4.0;
        vec3 relief = textureGrad(rock_textures, at + vec3(0, 0, 1), dx, dy).rgb;
        rock.color += weight * look.tint * textureGrad(rock_textures, at, dx, dy).rgb;
        rock.slope += weight * (plane * (relief.xy - 0.5) * 4.0);
        rock.height += weight * relief.z;
        rock.gloss += weight * look.gloss;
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
        parts /= parts.x + parts.y + parts.z;
    }
    Rock rock = Rock(vec3(0.0), vec3(0.0), 0.0, 0.0, 0.0, 0.0, 0.0, 0.0);
    for (int i = 0; i < 3; ++i) add_material(rock, materials[i], parts[i], facing, spread);
    if (stain.a > 0.01) {
        float cover = smoothstep(0.3, 0.6, stain.a + 0.4 * (cloud(position * 2.0, 0) - 0.5) + 0.3 * (0.5 - rock.height));
        rock.color = stained(rock.color, rock.mean, vec4(max(stain.rgb, 0.0) / stain.a, cover));
        rock.glow *= 1.0 - cover;
        rock.gloss *= 1.0 - 0.8 * cover;
    }
    if (rock.mottling > 0.0) {
        float drift = cloud(position * vec3(1, 4, 1), 3) + 0.6 * cloud(position, 1) - 0.8;
        rock.color *= 1.0 + rock.mottling * drift * vec3(0.75, 0.65, 0.5);
    }

    vec3 normal = normalize(facing - rock.slope + facing * dot(rock.slope, facing)), view = normalize(from_eye);
    VertexLight baked = VertexLight(clamp(levels, 0.0, 31.0), bounce, min(ambient_occlusion, 1.0));
    vec3 color = lit(rock.color, light_on(position, normal, baked, 0.9) / (1.0 + 2.0 * rock.glow), rock.emission);
    float day = daylight(baked);
    vec3 mirrored = reflect(view, normal);
    vec3 surroundings = (frame.has_sky != 0.0 ? sky_color(mirrored) : frame.ambient.rgb) * day + lamps_on(baked, 0.0) * 0.5;
    if (rock.glow > 0.0) {
        vec3 bent = refract(view, normal, 0.76);
        float thinness = 0.45 * (ambient_occlusion - 1.0) + 0.25 * (rock.height - 0.5);
        color += rock.glow * inner_light(rock.color, position + bent * 5.0, bent, thinness);
        surroundings += inner_light(mix(rock.color, vec3(0.35, 0.7, 0.95), 0.7), position + mirrored * 8.0, mirrored, 0.08);
    }
    if (rock.gloss > 0.0) {
        float grazing = power(clamp(1.0 + dot(view, normal), 0.0, 1.0), 3.0), sharpness = exp2(4.0 + 4.5 * rock.gloss);
        color += surroundings * rock.gloss * mix(0.04, 0.95, grazing) * min(ambient_occlusion, 1.0);
        float to_lamp = max(dot(mirrored, normalize(frame.lamp_position.xyz - position)), 0.0);
        float to_sun = max(dot(mirrored, frame.towards_light.xyz), 0.0);
        color += (lamp_at(position) * power(to_lamp, sharpness) + frame.direct.rgb * day * day * day * sunshine(position, facing).x * power(to_sun, sharpness)) * rock.gloss * 1.5;
    }

    if (frame.wireframe != 0.0) {
        // Marching cubes' edges lie, but for the diagonals, in the planes through voxels' centres.
        vec3 gap = abs(fract(position) - 0.5) / max(abs(spread[0]) + abs(spread[1]), 1e-6);
        color = mix(color * 0.3, vec3(0.2, 1.0, 0.8), clamp(1.0 - min(gap.x, min(gap.y, gap.z)), 0.0, 1.0));
    }
    pixel = to_pixel(through_air(with_brush(color, position), from_eye, day), from_eye);
}
