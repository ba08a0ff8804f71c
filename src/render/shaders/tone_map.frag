#version 450
#include "platform.glsl"
#include "filter.glsl"
#include "tone.glsl"

// The scene, the light shafts, the bloom and the contact shadows.

// From 0 where the lens is sharp to 1.
float blur_at(float nearness) { return min(abs(1.0 / frame.focus - nearness / nearness_at_a_metre) * 1.6, 1.0); }

// Taps lie on a sunflower's spiral. One that is itself sharp must not smear into the blur.
vec3 through_lens(vec4 middle) {
    vec2 size = drawn_texels(first_image);
    float blur = blur_at(middle.a), radius = blur * size.y / 160.0;
    vec4 sum = vec4(middle.rgb, 1.0);
    for (int tap = 0; tap < 16 && radius > 0.4; ++tap) {
        float part = sqrt((float(tap) + 0.5) / 16.0), angle = float(tap) * 2.39996;
        vec4 other = fetch(first_image, uv + vec2(cosine(angle), sine(angle)) * part * radius / size);
        sum += vec4(other.rgb, 1.0) * smoothstep(0.3, 0.8, blur_at(other.a) / (blur * part));
    }
    return sum.rgb / sum.a;
}

// A bilateral filter: the mean of 4 x 4 texels, less those at another depth.
vec3 enlarged(highp sampler2DArray image, float nearness) {
    vec2 size = drawn_texels(image);
    vec4 sum = vec4(0.0);
    for (int i = 0; i < 5; ++i) {
        // Only from a corner do four taps weigh the sixteen alike.
        vec4 other = fetch(image, i < 4 ? (round(uv * size) + diagonal(i)) / size : uv);
        float apart = abs(other.a - nearness) / (other.a + nearness + 0.02);
        sum += vec4(other.rgb, 1.0) * (i < 4 ? 1.0 : 0.01) / (0.05 + apart * apart * 8.0);
    }
    return sum.rgb / sum.a;
}

void main() {
    vec4 scene = fetch(first_image, uv);
    vec3 color = frame.focus > 0.0 ? through_lens(scene) : scene.rgb;
    if (runs(contact_shadows)) color *= 1.0 - enlarged(fourth_image, scene.a).r;
    // Beside an edge the shafts may be those of what lies behind it, and must not take all its light.
    if (runs(light_shafts)) color = max(color + enlarged(second_image, scene.a), color * 0.5);
    if (runs(bloom)) color = color * 0.95 + fetch(third_image, uv).rgb * 1.25;
    pixel = vec4(dithered(filmic(max(color, 0.0))), 1.0);
    gl_FragDepth = min(scene.a * (near_plane / nearness_at_a_metre), 1.0);
}
