#version 450
#include "platform.glsl"

TEXTURE(0) uniform sampler2DArray first_image;
VARYING(0) in vec2 uv;

// For OpenGL, where a scene with no HDR is drawn apart from its target too.
void main() { pixel = vec4(textureLod(first_image, vec3(uv, 0.0), 0.0).rgb, 1.0); }
