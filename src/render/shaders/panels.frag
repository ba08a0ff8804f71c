#version 450

layout(set = 0, binding = 0) uniform sampler2DArray atlas;
layout(location = 0) in vec2 uv;
layout(location = 1) in vec4 color;
layout(location = 2) in vec4 within;
layout(location = 0) out vec4 pixel;

void main() {
    pixel = color * texture(atlas, vec3(uv, 0.0));
    // What is clipped or clear must write no depth.
    if (pixel.a < 0.004 || any(lessThan(within, vec4(0.0)))) discard;
}
