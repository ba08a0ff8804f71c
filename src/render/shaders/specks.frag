#version 450
#include "platform.glsl"
#include "frame.glsl"
#include "air.glsl"
#include "light.glsl"

VARYING(0) in vec2 corner;
VARYING(1) in vec3 from_eye;

void main() {
    vec3 light = (frame.ambient.rgb * 2.0 + frame.direct.rgb * 0.3) * frame.daylight_at_eye + lamp_at(from_eye + frame.eye[view_index].xyz);
    float seen = (1.0 - smoothstep(0.2, 1.0, length(corner))) * (1.0 - smoothstep(4.0, 8.0, length(from_eye)));
    pixel = vec4(exposed(mix(frame.horizon.rgb * frame.daylight_at_eye, light * 0.8, unfogged(from_eye))), seen * 0.6);
}
