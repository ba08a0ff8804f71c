#version 450
#include "platform.glsl"
#include "frame.glsl"
#include "quad.glsl"

// As GpuBox.
layout(location = 0) in vec3 centre;
layout(location = 1) in vec3 light;
layout(location = 2) in mat3 half_sides;
VARYING(0) out vec4 corner;  // On the puff, and then in the noise.
VARYING(1) out vec3 from_eye;
VARYING(2) out vec4 color;

// Six puffs to a box. Each swells as it sinks through that, and fades.
void main() {
    ivec3 seed = ivec3(floor(centre)) + frame.base.xyz + ivec3(vertex_index / 6 * 101, 0, 0);
    vec3 luck = vec3(random(seed), random(seed + 1), random(seed + 2));
    float radius = length(half_sides[0]), age = fract(luck.x + frame.seconds * 0.5);
    vec3 middle = centre + radius * vec3((luck.y - 0.5) * (0.8 + age), 0.4 - 2.4 * age + 1.2 * age * age, (luck.z - 0.5) * (0.8 + age));
    // It faces the place between the eyes, so that both see the same thing.
    vec3 view = middle - frame.viewer.xyz, right = normalize(cross(view, vec3(0.01, 1.0, 0.0))), up = normalize(cross(right, view));
    corner.xy = quad_corner(vertex_index);
    corner.zw = corner.xy * vec2(0.07, 0.04) + luck.yz;
    from_eye = middle - normalize(view) * 0.5 * radius + (right * corner.x + up * corner.y) * radius * (0.45 + 0.6 * age) - frame.eye[view_index].xyz;
    color = vec4(light * 0.85, 2.4 * age * (1.0 - age) * smoothstep(radius, 2.0 * radius, length(view)));
    gl_Position = frame.to_clip[view_index] * vec4(from_eye, 1.0);
}
