// From exposed light to what a display can show.

// The curve works on the strongest channel, so a hue stays as it is. Only what is far too bright pales,
// and then as film does: orange through yellow, and blue through cyan. Its toe deepens the shadows a little.
vec3 filmic(vec3 color) {
    const float knee = 0.62, room = 1.0 - knee;
    float peak = max(color.r, max(color.g, max(color.b, 1e-6))), over = max(peak - knee, 0.0);
    float shown = min(peak, knee) * (1.0 - 0.022 / (0.1 + peak) * (1.0 - smoothstep(0.1, 0.5, peak))) + room * (1.0 - exp(-over / room));
    float pale = max(peak - 0.8, 0.0);
    vec3 hue = color / peak + 0.004 * pale;
    return shown * hue * (1.0 + pale) / (1.0 + 0.004 * pale + pale * hue);
}

// By half a step of an sRGB target.
vec3 dithered(vec3 color) { return color + (fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403))) - 0.5) * sqrt(color) / 128.0; }
