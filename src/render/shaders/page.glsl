// Unpacks what a page holds.

// As LiquidCorner: the metres of liquid under it, and those by which it is lowered.
vec2 liquid_corner(uint word) { return page_bytes(word).xy * vec2(255.0 / 16.0, 255.0 / 256.0); }

// The two words of a VertexLight, as levels and as parts of 1.
mat2x4 vertex_light_words(uint word) {
    return mat2x4(page_bytes(word) * (255.0 / 8.0),
                  page_bytes(word + 1u) * vec4(vec3(255.0 / 128.0), 1.0));
}

VertexLight vertex_light_from(mat2x4 both) { return VertexLight(max(both[0], 0.0), both[1].rgb, both[1].a); }

// Linear; alpha is 0 for none.
vec4 stain_from(uint stain) {
    vec3 color = unpackUnorm4x8(stain).rgb;
    return vec4(mix(color / 12.92, power((color + 0.055) / 1.055, vec3(2.4)), step(0.04045, color)), float(stain >> 24 & 1u));
}

// The stain takes the place of the material's own colour, `mean`, and the texture shows through it.
vec3 stained(vec3 color, float mean, vec4 stain) {
    float tone = dot(color, vec3(1.0 / 3.0)) / max(mean, 1e-3);
    return mix(color, stain.rgb * clamp(tone, 0.3, 1.6), stain.a);
}
