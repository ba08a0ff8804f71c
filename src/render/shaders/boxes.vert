#version 450
#include "platform.glsl"
#include "frame.glsl"
#include "quad.glsl"

// As GpuBox.
layout(location = 0) in vec3 centre;
layout(location = 1) in vec3 light;
layout(location = 2) in mat3 half_sides;
VARYING(0) out vec3 color;
VARYING(1) out vec3 from_eye;

// A box, six vertices to a face.
void main() {
    int face = vertex_index / 6;
    float direction = face % 2 == 0 ? 1.0 : -1.0;
    vec3 normal = vec3(equal(ivec3(face / 2), ivec3(0, 1, 2)));
    vec2 corner = quad_corner(vertex_index);
    color = light * (0.68 + dot(normalize(half_sides * normal + 1e-9), vec3(0.17, 0.32, 0.07)) * direction);
    from_eye = centre + half_sides * (normal * direction + normal.yzx * corner.x + normal.zxy * corner.y) - frame.eye[view_index].xyz;
    gl_Position = frame.to_clip[view_index] * vec4(from_eye, 1.0);
}
