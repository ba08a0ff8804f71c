#version 450
#include "frame.glsl"
#include "quad.glsl"

layout(location = 0) in vec4 centre_and_size;
layout(location = 1) in vec4 color_and_turn;
layout(location = 0) out vec3 color;
layout(location = 1) out vec3 from_eye;

// A tumbling cube, six vertices to a face.
void main() {
    int face = gl_VertexIndex / 6;
    float way = face % 2 == 0 ? 1.0 : -1.0, turn = color_and_turn.w;
    vec3 normal = vec3(equal(ivec3(face / 2), ivec3(0, 1, 2)));
    vec2 corner = quad_corner(gl_VertexIndex);
    vec3 point = normal * way + normal.yzx * corner.x + normal.zxy * corner.y;
    float c = cos(turn), s = sin(turn);
    mat3 turning = mat3(c, 0, s, 0, 1, 0, -s, 0, c) * mat3(1, 0, 0, 0, c, s, 0, -s, c);
    color = color_and_turn.rgb * (0.72 + 0.28 * (turning * normal).y * way);
    from_eye = centre_and_size.xyz + turning * point * (centre_and_size.w / 2.0) - frame.eye[gl_ViewIndex].xyz;
    gl_Position = frame.to_clip[gl_ViewIndex] * vec4(from_eye, 1.0);
}
