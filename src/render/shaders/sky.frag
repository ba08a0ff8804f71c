#version 450
#include "platform.glsl"
#define HEAVENS
#include "frame.glsl"
#include "air.glsl"

VARYING(0) in vec3 ray;

void main() {
    vec3 direction = normalize(ray);
    pixel = vec4(exposed(through_mist(heavens(direction), direction * 1e4)), 1.0 - frame.is_hdr);
}
