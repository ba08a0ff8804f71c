// Much as filmic in ../tone.glsl, for a colour that has had its exposure.
mediump vec3 tone_mapped(mediump vec3 color) {
    mediump vec3 over = clamp(color * 1.25 - 0.75, 0.0, 1.0);
    return color - 0.4 * over * over;
}
