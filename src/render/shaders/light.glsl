// The light that falls on a surface, and the marks that tools put on it. For fragment shaders.

#include "../../light/curves.glsl"
#include "shadow.glsl"
#include "shelter.glsl"


// How much of the sky's light, or in a world with no sky of the ambient light, reaches a point.
float daylight(VertexLight baked) { return frame.is_daylit != 0.0 ? skylight(baked.levels.w) : 1.0; }

// How much of any lamp's light shows on a point, on which `sunlit` of the sun's falls.
float lamps_showing(VertexLight baked, float sunlit) {
    return frame.is_daylit != 0.0 ? lamp_share(daylight(baked), frame.ambient.rgb, frame.direct.rgb, sunlit) : 1.0;
}

vec3 lamps_on(VertexLight baked, float sunlit) { return lamplight(baked.levels.rgb) * lamps_showing(baked, sunlit); }

vec3 lamp_at(vec3 position) {
    vec3 from_lamp = position - frame.lamp_position.xyz;
    float far = length(from_lamp), aim = dot(from_lamp, frame.lamp_aim.xyz) / far;
    float beam = 0.45 * smoothstep(0.1, 0.85, aim) + 0.55 * smoothstep(0.8, 0.98, aim);
    vec3 kept = exp(-frame.extinction.rgb * far * 0.5);
    return vec3(0.92, 0.96, 1.0) * kept * (frame.lamp_position.w * beam * 1.2 / (1.0 + far * far / 260.0));
}

// Walks the voxels from the one after `from` to the flare's.
bool is_shadowed(int flare, vec3 from) {
    vec3 direction = frame.flare_positions[flare].xyz + frame.viewer.xyz - from;
    from -= frame.flare_corners[flare].xyz;
    ivec3 cell = ivec3(floor(from)), stride = ivec3(sign(direction));
    vec3 span = 1.0 / max(abs(direction), 1e-6), next = mix(fract(from), 1.0 - fract(from), step(0.0, direction)) * span;
    for (int i = 0; i < 32 && min(next.x, min(next.y, next.z)) < 1.0; ++i) {
        ivec3 axis = next.x < min(next.y, next.z) ? ivec3(1, 0, 0) : next.y < next.z ? ivec3(0, 1, 0) : ivec3(0, 0, 1);
        next += span * vec3(axis);
        cell += stride * axis;
        if ((flare_occluders(flare, (cell.y & 31) * 32 + (cell.z & 31)) >> (cell.x & 31) & 1u) != 0u) return true;
    }
    return false;
}

// `clearance` is the metres along the normal after which the surface's own voxels are behind.
vec3 flares_on(vec3 position, vec3 normal, vec3 bumped, float clearance) {
    const float reach = 14.0;
    vec3 sum = vec3(0.0);
    for (int i = 0; i < frame.flare_count; ++i) {
        vec3 direction = frame.flare_positions[i].xyz + frame.viewer.xyz - position;
        float far = length(direction), facing = dot(normal, direction) / far;
        if (far >= reach || facing <= 0.0 || (far > 2.0 * clearance && is_shadowed(i, position + normal * clearance))) continue;
        float fade = 1.0 - far / reach;
        sum += frame.flare_colors[i].rgb * (0.4 * min(facing * 8.0, 1.0) + 0.6 * max(dot(bumped, direction) / far, 0.0)) * fade * fade / (1.0 + far * far / 24.0);
    }
    return sum;
}

// The bright, shifting net that waves focus on what lies under them.
float caustics(vec3 position) {
    vec2 p = position.xz + 0.2 * sine(position.zx * 2.356 + turning(0.9));
    float nearest = 9.0, second = 9.0;
    for (int i = 0; i < 9; ++i) {
        vec2 cell = floor(p) + vec2(i % 3 - 1, i / 3 - 1);
        uint h = hash(ivec3(ivec2(cell) + frame.base.xz, 7));
        vec2 wander = sine(vec2(h & 255u, h >> 8 & 255u) + vec2(turning(0.8), turning(0.6)));
        float far = distance(p, cell + 0.5 + 0.36 * wander);
        second = min(second, max(far, nearest));
        nearest = min(nearest, far);
    }
    float strength = smoothstep(0.2, 0.8, value_noise(position.xz / 8.0, frame.base.xz >> 3));
    return exp(-11.0 * (second - nearest)) * (0.25 + 1.3 * nearest * nearest) * (0.3 + 1.7 * strength);
}

// A point that light falls on.
struct Lit {
    vec3 position;
    vec3 normal, bumped;  // Of its triangle, and of its texture.
    vec3 slope_of_lamps;  // Levels a metre by which the lamps' light rises along it.
    float clearance;      // As for flares_on.
    float gloss;
    float thinness;  // The part of the sun that shines through it from behind.
};

// What falls on it, and what it mirrors of the sun and the lamps.
struct Shine {
    vec3 light, glint;
};

// A normalised Blinn-Phong lobe, with Schlick's Fresnel term.
float glint_from(vec3 towards, vec3 view, vec3 normal, float gloss) {
    vec3 halfway = normalize(towards - view + 1e-5);
    float sharpness = exp2(4.5 + 4.5 * gloss), grazing = 1.0 - max(dot(towards, halfway), 0.0);
    return gloss * (0.06 + 0.5 * grazing * grazing * grazing) * min(sharpness / 8.0, 26.0) * power(dot(normal, halfway), sharpness);
}

// How wet the rain has made a place. Glass lets the sky's light through, but near the eye the shelter tells of it.
float wetness_at(vec3 position, vec3 normal, VertexLight baked) {
    if (frame.weather.x == 0.0 || is_sheltered(position + 0.7 * normal)) return 0.0;
    return frame.weather.x * smoothstep(29.8, 30.9, baked.levels.w) * float(position.y < frame.weather.y);
}

Shine light_on(Lit at, VertexLight baked) {
    vec3 position = at.position, normal = at.bumped;
    float day = daylight(baked);
    float facing = max(dot(normal, frame.towards_light.xyz), 0.0) * smoothstep(-0.12, 0.05, dot(at.normal, frame.towards_light.xyz));
    facing = max(facing, at.thinness);
    // With no shadow map to tell, the sun fades within a few voxels of open sky.
    vec2 sun = facing > 0.0 && day > 0.0 ? sunshine(position + frame.towards_light.xyz * (2.0 * at.thinness), at.normal) : vec2(0.0);
    float sunlit = facing * sun.x * mix(day * day * day, min(day * 12.0, 1.0), sun.y), lamps = lamps_showing(baked, sunlit);
    // Levels of sky fall off far more gently than real light does, so a sunbeam indoors makes up the contrast.
    vec3 sunlight = frame.direct.rgb * sunlit * (1.0 + 2.0 * sun.y * (1.0 - max(day, frame.daylight_at_eye))), direct = sunlight;
    if (frame.submerged != 0.0) {
        direct += (frame.ambient.rgb * 1.5 + frame.ambient.g + frame.direct.rgb * 0.6) * caustics(position) * smoothstep(-0.05, 0.9, normal.y) * day * day * day;
    }
    // Lamps lie the way that their levels rise, and so bring out the relief of what they graze.
    vec3 to_lamps = normalize(at.slope_of_lamps + at.normal * 0.55), from_lamps = lamplight(baked.levels.rgb) * lamps;
    float relief = clamp(1.0 + 1.25 * dot(normal - at.normal, to_lamps), 0.25, 2.0);
    vec3 to_lamp = normalize(frame.lamp_position.xyz - position);
    vec3 from_lamp = frame.lamp_position.w != 0.0 ? lamp_at(position) * (lamps * unshaded_from_lamp(position, at.normal)) : vec3(0.0);
    direct += from_lamp * max(dot(normal, to_lamp) * 0.9 + 0.1, 0.0) + flares_on(position, at.normal, normal, at.clearance) * lamps;
    // The last term is all that a sealed cave has.
    vec3 ambient = skylight_on(normal) * day + from_lamps * (lamp_shading(at.normal) * relief) + vec3(0.001, 0.0012, 0.0018);

    Shine shine = Shine((ambient * mix(0.26, 1.0, baked.ambient_occlusion) + direct * mix(0.42, 1.0, baked.ambient_occlusion)) * baked.bounce, vec3(0.0));
    if (at.gloss > 0.0) {
        vec3 view = normalize(position - frame.eye[view_index].xyz);
        shine.glint = sunlight * glint_from(frame.towards_light.xyz, view, normal, at.gloss) + from_lamp * glint_from(to_lamp, view, normal, at.gloss) +
                      from_lamps * (0.5 * glint_from(to_lamps, view, normal, 0.8 * at.gloss));
    }
    return shine;
}

// What a surface of this colour gives back. Texels that shine by themselves keep their colour however
// the eye has adapted. `shining` is from an emission map; with none it is below 0, and an emitter's bright texels do.
vec3 lit(vec3 color, vec3 light, float emission, float shining) {
    if (shining < 0.0 && emission == 0.0) return color * light;
    float peak = max(color.r, max(color.g, color.b)), strength = emission == 0.0 ? 0.7 : emission;
    return color * mix(light, vec3(strength * (0.6 + mix(1.5, 3.0, frame.is_hdr) * peak) / frame.exposure), shining < 0.0 ? smoothstep(0.05, 0.3, peak) : shining);
}

// Tints what lies within the brush, and draws its rim.
vec3 with_brush(vec3 color, vec3 position) {
    if (frame.brush_centre.w == 0.0) return color;
    vec3 past = abs(position - frame.brush_centre.xyz) - frame.brush_size.xyz;
    float outside = length(max(past, 0.0)) + min(max(past.x, max(past.y, past.z)), 0.0) - frame.brush_size.w;
    float rim = 1.0 - smoothstep(1.0, 2.0, abs(outside) / (distance(position, frame.eye[0].xyz) * frame.pixel_angle));
    if (outside < 0.0) color = color * vec3(1.25, 1.15, 0.9) + vec3(0.004, 0.003, 0.001) / frame.exposure;
    return mix(color, vec3(1.0, 0.8, 0.35) / frame.exposure, rim * 0.8);
}
