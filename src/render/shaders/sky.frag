#version 450
#define HEAVENS
#include "frame.glsl"
#include "air.glsl"

layout(location = 0) in vec3 ray;
layout(location = 0) out vec4 pixel;

void main() {
    vec3 direction = normalize(ray);
    pixel = to_pixel(heavens(direction), direction * 1e4);
}
