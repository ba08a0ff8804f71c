// A page of meshes and their colours.
layout(set = 1, binding = 0) readonly buffer Page { uint words[]; };

// The two words of a Shade, as levels and as parts of 1.
mat2x4 shade_words(uint word) {
    return mat2x4(unpackUnorm4x8(words[word]) * (255.0 / 8.0),
                  unpackUnorm4x8(words[word + 1u]) * vec4(vec3(255.0 / 128.0), 1.0));
}

Shade shade_from(mat2x4 both) { return Shade(max(both[0], 0.0), both[1].rgb, both[1].a); }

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
