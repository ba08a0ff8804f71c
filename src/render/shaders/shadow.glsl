// The shadows of the sun and of the head lamp. For fragment shaders. It follows clouds.glsl.
TEXTURE(4) uniform sampler2DArrayShadow shadow_maps;

float shadow_tap(int layer, vec2 clip, float depth) {
    return textureGrad(shadow_maps, vec4(clip * 0.5 + 0.5, float(layer), depth + 2.0 / 65535.0), vec2(0.0), vec2(0.0));
}

// Four taps, about so many texels apart.
float unshaded_in(int layer, vec3 at, float texels) {
    vec2 across = vec2(1.4, 0.5) * texels / float(textureSize(shadow_maps, 0).x), down = vec2(-across.y, across.x);
    return 0.25 * (shadow_tap(layer, at.xy + across, at.z) + shadow_tap(layer, at.xy - across, at.z) +
                   shadow_tap(layer, at.xy + down, at.z) + shadow_tap(layer, at.xy - down, at.z));
}

float unshaded_from_lamp(vec3 position, vec3 normal) {
    if (!runs(lamp_shadows)) return 1.0;
    float texel = distance(position, frame.lamp_position.xyz) * 3.8 / float(textureSize(shadow_maps, 0).x);
    vec4 at = frame.to_shadow[lamp_layer] * vec4(position + normal * (0.01 + 3.0 * texel), 1.0);
    return at.z >= at.w || max(abs(at.x), abs(at.y)) >= at.w ? 1.0 : unshaded_in(lamp_layer, at.xyz / at.w, 1.6);
}

// How much of the sun reaches a place, and then how far the maps can tell. Each cascade fades into
// the next at its rim.
vec2 sunshine(vec3 position, vec3 normal) {
    float sum = 0.0, left = 1.0;
    for (int i = 0; i < int(frame.cascades) && left > 0.0; ++i) {
        // Clear of the surface's own texels.
        vec3 at = (frame.to_shadow[i] * vec4(position + normal * (2.0 * frame.shadow_texels[i]), 1.0)).xyz;
        float share = left * (1.0 - smoothstep(0.8, 0.98, max(abs(at.x), abs(at.y)))) * float(at.z > 0.0);
        if (share > 0.0) sum += share * unshaded_in(i, at, 1.0);
        left -= share;
    }
    return vec2((sum + left) * under_clouds(position), 1.0 - left);
}
