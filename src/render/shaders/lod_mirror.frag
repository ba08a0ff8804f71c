#version 450
#include "platform.glsl"
#include "frame.glsl"
#include "air.glsl"
#include "water.glsl"
#include "reflection.glsl"
#include "dissolve.glsl"
#define BETWEEN in
#include "lod.glsl"

// lod.frag has mirrored the plain sky in the horizon's water. This adds the difference that the land makes.
void main() {
    dissolve();
    float wet = clamp(normal_and_depth.w / max(fwidth(normal_and_depth.w), 1e-3), 0.0, 1.0) * smoothstep(0.9, 0.97, normalize(normal_and_depth.xyz + 1e-5).y);
    vec3 from_eye = position - frame.eye[view_index].xyz;
    if (wet == 0.0 || from_eye.y >= 0.0) discard;
    Waves waves = waves_at(position, vec3(0.0, 1.0, 0.0), vec2(0.0), from_eye);
    vec3 sky = mirrored_sky(waves, 1.0);
    pixel = vec4((reflection(from_eye, waves.calm, sky) - sky) * (waves.mirror * wet * side.a * frame.exposure) * clearness(from_eye), 0.0);
}
