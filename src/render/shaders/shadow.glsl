// The sun's shadows. For fragment shaders.
TEXTURE(4) uniform sampler2DArrayShadow shadow_maps;

float sunshine_in(int cascade, vec3 at) {
    vec2 texel = vec2(0.7, 0.25) / float(textureSize(shadow_maps, 0).x);
    vec4 middle = vec4(at.xy * 0.5 + 0.5, float(cascade), at.z + 2.0 / 65535.0), across = vec4(texel, 0.0, 0.0), down = vec4(-texel.y, texel.x, 0.0, 0.0);
    const vec2 level = vec2(0.0);
    return 0.25 * (textureGrad(shadow_maps, middle + across, level, level) + textureGrad(shadow_maps, middle - across, level, level) +
                   textureGrad(shadow_maps, middle + down, level, level) + textureGrad(shadow_maps, middle - down, level, level));
}

// How much of the sun reaches a place, and then how far the maps can tell. Each cascade fades into
// the next at its rim.
vec2 sunshine(vec3 position, vec3 normal) {
    float sum = 0.0, left = 1.0;
    for (int i = 0; i < int(frame.cascades) && left > 0.0; ++i) {
        // Clear of the surface's own texels.
        vec3 at = (frame.to_shadow[i] * vec4(position + normal * (2.0 * frame.shadow_texels[i]), 1.0)).xyz;
        float share = left * (1.0 - smoothstep(0.8, 0.98, max(abs(at.x), abs(at.y)))) * float(at.z > 0.0);
        if (share > 0.0) sum += share * sunshine_in(i, at);
        left -= share;
    }
    return vec2(sum + left, 1.0 - left);
}
