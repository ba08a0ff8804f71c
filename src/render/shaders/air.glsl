// Fog, and the way from light to pixels. For fragment shaders.
#include "sky.glsl"
#include "mist.glsl"
#include "clouds.glsl"
#include "tone.glsl"

#if defined(HEAVENS) || defined(FADING)
#include "heavens.glsl"
#endif

// How much of a surface's light gets through the air, and then through the mist too.
vec3 unfogged(vec3 from_eye) { return exp(-length(from_eye) * frame.extinction.rgb) * (1.0 - vanished(from_eye)); }
vec3 clearness(vec3 from_eye) { return unfogged(from_eye) * (1.0 - mist_before(from_eye).a); }

vec3 through_mist(vec3 color, vec3 from_eye) {
    vec4 mist = mist_before(from_eye);
    return mix(color, mist.rgb, mist.a);
}

// Air is only as bright as the daylight at one end of it or the other.
vec3 through_air(vec3 color, vec3 from_eye, float daylight) {
    vec3 direction = normalize(from_eye), air = sky_color(direction);
#ifdef FADING
    // Land that fades away must leave the clouds behind it, and no hole of its shape.
    float gone = vanished(from_eye);
    if (gone > 0.0) air = mix(air, heavens(direction), gone);
#endif
    return through_mist(mix(air * max(daylight, frame.daylight_at_eye), color, unfogged(from_eye)), from_eye);
}

// With no HDR target, each shader maps its own tones.
vec3 exposed(vec3 color) {
    color = clamp(color * frame.exposure, 0.0, 1000.0);
    return frame.is_hdr != 0.0 ? color : dithered(filmic(color));
}

vec4 to_pixel(vec3 color) { return vec4(exposed(color), frame.is_hdr != 0.0 ? gl_FragCoord.w * nearness_at_a_metre : 1.0); }
