#version 450

layout(set = 0, binding = 0) uniform sampler2DArray atlas;
layout(location = 0) in vec2 uv;
layout(location = 1) in vec4 color;
layout(location = 2) in vec4 within;
layout(location = 0) out vec4 pixel;

void main() { pixel = color * texture(atlas, vec3(uv, 0.0)) * float(all(greaterThanEqual(within, vec4(0.0)))); }
