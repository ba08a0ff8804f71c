// Reading the images of an HDR frame. `uv` runs from 0 to 1 over the part of one that is drawn.
#ifdef GL_ES
#define FILTER_INPUT(n)
#else
#define FILTER_INPUT(n) layout(set = 1, binding = n)
#endif

vec2 drawn_texels(highp sampler2DArray image) { return max(floor(vec2(textureSize(image, 0).xy) * frame.drawn_part.xy + 0.51), 1.0); }

vec4 fetch(highp sampler2DArray image, vec2 uv) {
    vec2 drawn = drawn_texels(image);
    // What lies past that part may be NaN, which even a weight of 0 would spread.
    return textureLod(image, vec3(min(max(uv * drawn, 0.5), drawn - 0.51) / vec2(textureSize(image, 0).xy), view_index), 0.0);
}

// Metres along the camera's axis, from an image's alpha.
float depth_from(float nearness) { return nearness_at_a_metre / max(nearness, 1e-4); }

// From the eye to a metre's depth.
vec3 ray_through(vec2 uv) { return (frame.from_clip[view_index] * vec4(uv * 2.0 - 1.0, 0.0, 1.0)).xyz; }
