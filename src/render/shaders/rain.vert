#version 450
#include "platform.glsl"
#include "frame.glsl"
#include "quad.glsl"
#include "shelter.glsl"

VARYING(0) out vec2 corner;
VARYING(1) out vec4 color;

// Drops or flakes that fall through a cube which wraps round the viewer. Half of them keep to a
// smaller one, where they are seen best. The base moves by whole cubes.
void main() {
    int drop = vertex_index / 6;
    float side = drop % 2 == 0 ? 32.0 : 16.0;
    vec3 start = vec3(random(ivec3(drop, 1, 0)), random(ivec3(drop, 2, 0)), random(ivec3(drop, 3, 0)));
    float pace = random(ivec3(drop, 4, 0));
    bool is_snow = frame.viewer.y + 24.0 * (pace - 0.5) > frame.weather.y;
    // A whole number of cubes in each loop of the clock.
    vec3 cubes = round((is_snow ? vec3(0.5, -1.0 - 0.6 * pace, 0.2) : vec3(1.1, -9.0 - 3.0 * pace, 0.4)) * time_loop / side);
    vec3 fallen = fract(start + cubes * (frame.seconds / time_loop)) * side;
    if (is_snow) fallen.xz += 0.25 * sine(turning(1.3) + start.yz * 40.0);
    vec3 offset = mod(fallen - frame.viewer.xyz + side / 2.0, side) - side / 2.0, at = frame.viewer.xyz + offset;

    float far = length(offset), seen = is_sheltered(at) ? 0.0 : smoothstep(0.3, 1.0, far) * (1.0 - smoothstep(0.3, 0.45, far / side));

    // One thinner than a pixel is drawn wider, and fainter.
    float radius = is_snow ? 0.016 + 0.016 * pace : 0.005, wide = max(radius, far * frame.pixel_angle);
    vec3 along = normalize(cubes), across = normalize(cross(offset, along) + 1e-5);
    along = is_snow ? normalize(cross(across, offset)) * wide : along * 0.26;
    corner = quad_corner(vertex_index);
    vec3 light = frame.ambient.rgb * 1.7 + frame.direct.rgb * 0.3 + frame.lamp_position.w * 0.5 / (1.0 + far * far / 9.0);
    color = vec4(min(light * frame.exposure, 1.0), seen * (is_snow ? 0.95 : 0.5) * radius / wide);
    vec3 from_eye = at - frame.eye[view_index].xyz + (across * wide * corner.x + along * corner.y) * float(seen > 0.0);
    gl_Position = frame.to_clip[view_index] * vec4(from_eye, 1.0);
}
