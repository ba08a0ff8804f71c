// Fog, and the way from light to pixels. For fragment shaders.
#include "sky.glsl"

#if defined(HEAVENS) || defined(FADING)
#include "heavens.glsl"
#endif

// How much of a surface's light gets to the eye.
vec3 clearness(vec3 from_eye) { return exp(-length(from_eye) * frame.extinction.rgb) * (1.0 - vanished(from_eye)); }

// Air is only as bright as the daylight at one end of it or the other.
vec3 through_air(vec3 color, vec3 from_eye, float daylight) {
    vec3 direction = normalize(from_eye), air = sky_color(direction);
#ifdef FADING
    // Land that fades away must leave the clouds behind it, and no hole of its shape.
    float gone = vanished(from_eye);
    if (gone > 0.0) air = mix(air, heavens(direction), gone);
#endif
    return mix(air * max(daylight, frame.daylight_at_eye), color, clearness(from_eye));
}

// Leaves all but the brightest colours alone.
vec3 tone_mapped(vec3 color) {
    const float knee = 0.7;
    color *= frame.exposure;
    vec3 over = max(color - knee, 0.0);
    return min(color, knee) + (1.0 - knee) * over / (1.0 - knee + over);
}

// Dithers by half a step of the sRGB target. Alpha is how sharp the lens sees it.
vec4 to_pixel(vec3 color, vec3 from_eye) {
    color = tone_mapped(max(color, 0.0));
    float dither = fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403))) - 0.5;
    float blur = frame.focus > 0.0 ? abs(1.0 / frame.focus - 1.0 / length(from_eye)) * 1.6 : 0.0;
    return vec4(color + dither * sqrt(color) / 128.0, 1.0 - min(blur, 1.0));
}
