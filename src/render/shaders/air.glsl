// The sky's colour, fog, and the way from light to pixels. For fragment shaders.

// Without sun and clouds, so that fog can fade into it.
vec3 sky_color(vec3 direction) {
    float up = max(direction.y, 0.0);
    vec3 color = mix(frame.zenith.rgb, frame.horizon.rgb, exp(-3.6 * up));
    float near_light = max(dot(direction, frame.towards_light.xyz), 0.0);
    float glow = near_light * near_light;
    glow *= glow;
    return color + frame.direct.rgb * (0.1 * glow + 0.14 * pow(near_light, 48.0));
}

vec3 through_air(vec3 color, vec3 from_eye) {
    float far = length(from_eye);
    float haze = 1.0 - exp(-far / 1500.0);
    float edge = smoothstep(0.72, 1.0, far / frame.reach);
    return mix(color, sky_color(from_eye / far), 1.0 - (1.0 - haze) * (1.0 - edge));
}

// Leaves all but the brightest colours alone, and dithers by half a step of the sRGB target.
vec4 to_pixel(vec3 color) {
    const float knee = 0.7;
    vec3 over = max(color - knee, 0.0);
    color = min(color, knee) + (1.0 - knee) * over / (1.0 - knee + over);
    float dither = fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403))) - 0.5;
    return vec4(color + dither * sqrt(color) / 128.0, 1.0);
}
