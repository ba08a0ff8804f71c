#version 450
#include "platform.glsl"
#include "frame.glsl"

VARYING(0) in vec3 ray;

// Black over all of the view, or from its rim inwards. Both eyes share the directions that it covers.
void main() {
    float angle = acos(clamp(dot(normalize(ray), frame.lamp_aim.xyz), -1.0, 1.0));
    float edge = mix(1.25, 0.3, frame.vignette);
    pixel = vec4(0.0, 0.0, 0.0, max(frame.blackout, smoothstep(edge, edge + 0.25, angle) * min(frame.vignette * 8.0, 1.0)));
}
