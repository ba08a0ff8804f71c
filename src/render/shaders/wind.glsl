// Metres by which the wind moves the tip of a plant. Gusts run across the land, and each stalk quivers in them.
vec3 blown(vec3 position) {
    // Whole numbers of waves fit in 1,024 m, so nothing jumps when the base moves.
    vec3 at = anchored(position) * (tau / 1024.0);
    float gust = 0.55 + 0.45 * sine(dot(at.xz, vec2(53.0, 24.0)) - turning(1.1) + 1.5 * sine(dot(at.xz, vec2(-11.0, 23.0))));
    vec2 quiver = sine(vec2(dot(at, vec3(290.0, 130.0, 170.0)) - turning(2.9), dot(at, vec3(-150.0, 210.0, 310.0)) - turning(2.3)));
    return frame.weather.z * gust * vec3(0.26 + 0.13 * quiver.x, 0.0, 0.1 + 0.13 * quiver.y);
}
