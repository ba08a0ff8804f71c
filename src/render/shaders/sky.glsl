// The sky's colour and light, and where the view ends.

// Without sun and clouds, so that fog can fade into it.
vec3 sky_color(vec3 direction) {
    float up = max(direction.y, 0.0);
    vec3 color = mix(frame.zenith.rgb, frame.horizon.rgb, exp(-3.6 * up));
    float near_light = max(dot(direction, frame.towards_light.xyz), 0.0);
    float glow = near_light * near_light;
    glow *= glow;
    // A low sun sets the air along the horizon alight.
    float low = 1.0 - smoothstep(0.0, 0.4, frame.towards_light.y);
    color += frame.direct.rgb * vec3(1.0, 0.8, 0.5) * low * (0.05 + 0.6 * glow) * exp(-6.0 * up);
    return color + frame.direct.rgb * (0.1 * glow + 0.14 * power(near_light, 48.0));
}

vec3 skylight_on(vec3 normal) {
    vec3 bounced = (frame.direct.rgb * 0.2 + frame.ambient.rgb * 0.25) * vec3(0.9, 0.85, 0.65);
    return mix(bounced, frame.ambient.rgb, 0.55 + 0.45 * normal.y) * (1.0 - 0.14 * abs(normal.x));
}

// All the light on a surface in the open, which that part of the sun reaches.
vec3 daylight_on(vec3 normal, float sun) {
    return skylight_on(normal) + frame.direct.rgb * (sun * max(dot(normal, frame.towards_light.xyz), 0.0));
}

// Lamps' light has no direction, so the faces of a block are told apart by a fixed shading.
float lamp_shading(vec3 normal) { return 0.8 + 0.12 * normal.y + 0.08 * abs(normal.y) - 0.12 * abs(normal.x); }

// From 0 to 1 towards the end of the view. It starts at MeshTable's fog_start.
float vanished(vec3 from_eye) { return smoothstep(0.72, 1.0, length(from_eye) / frame.reach); }
