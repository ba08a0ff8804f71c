#version 450
#include "platform.glsl"
#include "frame.glsl"
#include "air.glsl"
#include "reflection.glsl"

VARYING(0) in vec4 corner;
VARYING(1) in vec3 from_eye;
VARYING(2) in vec4 color;

// A soft particle: it fades where it would cut into the land.
void main() {
    vec3 own = on_screen(from_eye);
    float clear = clamp(depth_from(fetch(opaque_image, own.xy).a) - depth_from(own.z), 0.0, 1.0);
    float inside = max(1.0 - dot(corner.xy, corner.xy), 0.0), wisps = smoothstep(0.25, 0.75, noise_at(corner.zw).r);
    pixel = vec4(exposed(through_air(color.rgb, from_eye, 0.0)), color.a * inside * inside * (0.3 + wisps) * clear);
}
