// The standalone form of ../light.glsl and ../air.glsl. It takes one tap of one shadow cascade, and
// moving lights cast no shadows. Numbers are of medium precision from here on, unless they say so.
#include "varyings.glsl"
precision mediump float;

TEXTURE(2) uniform sampler2DArray textures;
TEXTURE(4) uniform sampler2DArrayShadow shadow_maps;

// Of this pixel, once begin_pixel and light_on have run.
highp vec3 point;
vec3 view;
float far, day, sun;

void begin_pixel() {
    highp float square = dot(eye_offset, eye_offset), nearness = inversesqrt(square);
    point = eye_offset + frame.eye[view_index].xyz;
    view = eye_offset * nearness;
    far = square * nearness;
}

vec3 moving_lights_on(vec3 normal) {
    float beam = clamp(dot(view, frame.lamp_aim.xyz), 0.0, 1.0), faint = far / 16.0;
    beam *= beam;
    vec3 sum = vec3(frame.lamp_position.w * beam * beam * clamp(0.1 - dot(normal, view), 0.0, 1.0) / (1.0 + faint * faint));
    DONT_UNROLL for (int i = 0; i < int(frame.flare_count); ++i) {
        highp vec3 direction = frame.flare_positions[i].xyz - point;
        highp float square = dot(direction, direction), nearness = inversesqrt(square);
        float fade = clamp(1.0 - square * nearness / 14.0, 0.0, 1.0);
        sum += frame.flare_colors[i].rgb * (clamp(dot(normal, direction) * nearness * 2.0, 0.0, 1.0) * fade * fade * fade);
    }
    return sum;
}

// `levels` are 0 to 31. Alpha of `tone` is the ambient occlusion, and the rest the bounce.
vec3 light_on(vec3 normal, vec4 levels, vec4 tone) {
    float sky = skylight(levels.w) * frame.is_daylit;
    day = max(sky, 1.0 - frame.is_daylit);
    // With no shadow map to tell, the sun fades within a few voxels of open sky.
    float mapped = clamp(5.5 - 11.2 * max(abs(in_shadow_map.x - 0.5), abs(in_shadow_map.y - 0.5)), 0.0, 1.0);
    float unshaded = texture(shadow_maps, vec4(in_shadow_map.xy, 0.0, in_shadow_map.z)), deep = day * day * day;
    sun = mix(deep, unshaded * min(day * 12.0, 1.0), mapped);
    float sunlit = sun * clamp(dot(normal, frame.towards_light.xyz), 0.0, 1.0);
    vec3 lamps = (lamplight(levels.rgb) * open_sky.w + moving_lights_on(normal)) * lamp_share(sky, frame.ambient.rgb, frame.direct.rgb, sunlit);
    float caustics = frame.submerged * noise_at(point.xz / 16.0 + frame.seconds / 64.0).a * clamp(normal.y, 0.0, 1.0) * deep;
    // The last term is all that a sealed cave has.
    return (open_sky.rgb * (day + 6.0 * caustics) + frame.direct.rgb * sunlit + lamps + 0.0013) * mix(0.3, 1.0, tone.a) * tone.rgb;
}

// An emitter's bright texels shine by themselves.
vec3 lit(vec3 color, vec3 light, float emission) {
    float peak = max(color.r, max(color.g, color.b));
    return color * mix(light, vec3(emission * (0.6 + 1.5 * peak) / frame.exposure), clamp(min(peak * 4.0 - 0.2, emission * 1000.0), 0.0, 1.0));
}

vec3 stained_by(vec3 color, float mean, vec3 stain, float cover) {
    return mix(color, stain * clamp((color.r + color.g + color.b) / (3.0 * mean + 0.003), 0.3, 1.6), cover);
}

vec3 clearness() { return exp(-far * frame.extinction.rgb) * clamp((1.0 - far / frame.reach) / 0.28, 0.0, 1.0); }

// It dissolves last, as a discarded pixel would spoil its neighbours' derivatives.
vec4 finished(vec3 color, float alpha) {
    dissolve();
    return vec4(color, alpha);
}

vec4 to_pixel(vec3 color, float alpha) { return finished(tone_mapped(mix(air * max(day, frame.daylight_at_eye), color, clearness())), alpha); }
