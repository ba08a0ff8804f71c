#version 450
#include "platform.glsl"
#include "maths.glsl"

// Alpha is 1 where the scene is sharp, and 0 where it has the widest blur.
TEXTURE(0) uniform sampler2DArray scene;
VARYING(0) in vec2 uv;

void main() {
    vec2 size = vec2(textureSize(scene, 0).xy);
    vec4 middle = textureLod(scene, vec3(uv, view_index), 0.0);
    float blur = 1.0 - middle.a, radius = blur * size.y / 160.0;
    vec4 sum = vec4(middle.rgb, 1.0);
    // Taps lie on a sunflower's spiral. One that is itself sharp must not smear into the blur.
    for (int tap = 0; tap < 16 && radius > 0.4; ++tap) {
        float part = sqrt((float(tap) + 0.5) / 16.0), angle = float(tap) * 2.39996;
        vec2 at = uv * size + vec2(cosine(angle), sine(angle)) * part * radius;
        vec4 other = textureLod(scene, vec3(at / size, view_index), 0.0);
        sum += vec4(other.rgb, 1.0) * smoothstep(0.3, 0.8, (1.0 - other.a) / (blur * part));
    }
    pixel = vec4(sum.rgb / sum.a, 1.0);
}
