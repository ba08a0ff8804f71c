// The standalone form of the head lamp and the flares, which cast no shadows. `offset` is from the viewer.

mediump float head_lamp_on(vec3 offset, mediump vec3 normal, float nearness) {
    mediump float beam = clamp(dot(offset, frame.lamp_aim.xyz) * nearness * 1.8 - 0.8, 0.0, 1.0);
    return frame.lamp_position.w * beam * clamp(-11.0 * dot(normal, offset) * (nearness * nearness), 0.0, 1.0);
}

mediump vec3 with_flares(mediump vec3 light, vec3 offset, mediump vec3 normal) {
    DONT_UNROLL for (int i = 0; i < frame.flare_count; ++i) {
        vec3 direction = frame.flare_positions[i].xyz - offset;
        light += frame.flare_colors[i].rgb * clamp(1.6 * dot(normal, direction) / dot(direction, direction) - 0.04, 0.0, 1.0);
    }
    return light;
}
