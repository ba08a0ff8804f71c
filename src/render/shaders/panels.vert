#version 450

layout(push_constant) uniform Screen { vec2 size; } screen;
layout(location = 0) in vec2 position;
layout(location = 1) in vec2 corner_uv;
layout(location = 2) in vec4 srgb;
layout(location = 0) out vec2 uv;
layout(location = 1) out vec4 color;

void main() {
    uv = corner_uv;
    color = vec4(pow(srgb.rgb, vec3(2.2)), srgb.a);
    gl_Position = vec4(position / screen.size * 2.0 - 1.0, 0.0, 1.0);
}
