#version 450
#include "platform.glsl"
#include "frame.glsl"
#include "quad.glsl"

VARYING(0) out vec2 corner;
VARYING(1) out vec3 from_eye;

// Silt that drifts in a cube which wraps round the eye. The base moves by whole cubes.
void main() {
    const float side = 16.0;
    int speck = vertex_index / 6;
    vec3 start = vec3(random(ivec3(speck, 1, 0)), random(ivec3(speck, 2, 0)), random(ivec3(speck, 3, 0)));
    vec3 drift = frame.seconds / time_loop * side * vec3(3.0, -2.0, 2.0) + 0.2 * sine(turning(0.3) + start.yzx * 40.0);
    from_eye = mod(start * side + drift - frame.eye[0].xyz, side) - side / 2.0;
    from_eye += frame.eye[0].xyz - frame.eye[view_index].xyz;

    corner = quad_corner(vertex_index);
    float size = max(0.006 + 0.008 * random(ivec3(speck, 4, 0)), length(from_eye) * frame.pixel_angle);
    vec3 right = normalize(cross(from_eye, vec3(0.01, 1.0, 0.0))), up = normalize(cross(right, from_eye));
    gl_Position = frame.to_clip[view_index] * vec4(from_eye + (right * corner.x + up * corner.y) * size, 1.0);
}
