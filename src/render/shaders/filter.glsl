// The start of every shader that draws one image from others.
#include "frame.glsl"
#include "screen.glsl"

FILTER_INPUT(0) uniform highp sampler2DArray first_image;
FILTER_INPUT(1) uniform highp sampler2DArray second_image;
FILTER_INPUT(2) uniform highp sampler2DArray third_image;
VARYING(0) in vec2 uv;

// One of the four diagonals.
vec2 diagonal(int index) { return vec2(index & 1, index >> 1) * 2.0 - 1.0; }
