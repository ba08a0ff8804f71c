// The start of every shader that draws one image from others.
#include "frame.glsl"
#include "screen.glsl"

FILTER_INPUT(0) uniform highp sampler2DArray first_image;
FILTER_INPUT(1) uniform highp sampler2DArray second_image;
FILTER_INPUT(2) uniform highp sampler2DArray third_image;
FILTER_INPUT(3) uniform highp sampler2DArray fourth_image;
VARYING(0) in vec2 uv;

// From 0 to 1, in a 4 x 4 Bayer pattern, which the tone map's filter averages away.
float bayer_jitter() {
    uvec2 cell = uvec2(gl_FragCoord.xy);
    uint crossed = cell.x ^ cell.y;
    return (float((crossed & 1u) << 3 | (cell.y & 1u) << 2 | (crossed & 2u) | (cell.y & 2u) >> 1) + 0.5) / 16.0;
}

// One of the four diagonals.
vec2 diagonal(int index) { return vec2(index & 1, index >> 1) * 2.0 - 1.0; }
