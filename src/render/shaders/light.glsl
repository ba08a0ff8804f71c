// The light that falls on a surface, and the marks that tools put on it. For fragment shaders.

vec3 lamp_at(vec3 place) {
    vec3 from_lamp = place - frame.lamp_place.xyz;
    float far = length(from_lamp), aim = dot(from_lamp, frame.lamp_aim.xyz) / far;
    float beam = 0.45 * smoothstep(0.1, 0.85, aim) + 0.55 * smoothstep(0.8, 0.98, aim);
    vec3 kept = exp(-frame.extinction.rgb * far * 0.5);
    return vec3(0.92, 0.96, 1.0) * kept * (frame.lamp_place.w * beam * 1.2 / (1.0 + far * far / 260.0));
}

// The bright, shifting net that waves focus on what lies under them.
float caustics(vec3 place) {
    vec2 p = place.xz + 0.2 * sin(place.zx * 2.356 + frame.seconds * 0.9);
    float nearest = 9.0, second = 9.0;
    for (int i = 0; i < 9; ++i) {
        vec2 cell = floor(p) + vec2(i % 3 - 1, i / 3 - 1);
        uint h = hash(ivec3(ivec2(cell) + frame.base.xz, 7));
        vec2 wander = sin(vec2(h & 255u, h >> 8 & 255u) + frame.seconds * vec2(0.8, 0.6));
        float far = distance(p, cell + 0.5 + 0.36 * wander);
        second = min(second, max(far, nearest));
        nearest = min(nearest, far);
    }
    float strength = smoothstep(0.2, 0.8, value_noise(place.xz / 8.0, frame.base.xz >> 3));
    return exp(-11.0 * (second - nearest)) * (0.25 + 1.3 * nearest * nearest) * (0.3 + 1.7 * strength);
}

// `open` is 1 in the open and 0 in a corner.
vec3 light_on(vec3 place, vec3 normal, float open) {
    vec3 bounced = (frame.direct.rgb * 0.2 + frame.ambient.rgb * 0.25) * vec3(0.9, 0.85, 0.65);
    vec3 ambient = mix(bounced, frame.ambient.rgb, 0.55 + 0.45 * normal.y) * (1.0 - 0.14 * abs(normal.x));
    vec3 direct = frame.direct.rgb * max(dot(normal, frame.towards_light.xyz), 0.0);
    if (frame.submerged != 0.0) {
        direct += (frame.ambient.rgb * 1.5 + frame.ambient.g + frame.direct.rgb * 0.6) * caustics(place) * smoothstep(-0.3, 0.9, normal.y);
    }
    direct += lamp_at(place) * max(dot(normal, normalize(frame.lamp_place.xyz - place)) * 0.9 + 0.1, 0.0);
    return ambient * mix(0.22, 1.0, open) + direct * mix(0.35, 1.0, open);
}

// Tints what lies within the brush, and draws its rim.
vec3 with_brush(vec3 color, vec3 place) {
    if (frame.brush_centre.w == 0.0) return color;
    vec3 past = abs(place - frame.brush_centre.xyz) - frame.brush_size.xyz;
    float outside = length(max(past, 0.0)) + min(max(past.x, max(past.y, past.z)), 0.0) - frame.brush_size.w;
    float rim = 1.0 - smoothstep(1.0, 2.0, abs(outside) / (distance(place, frame.eye[0].xyz) * frame.pixel_angle));
    return mix(color, vec3(1.0, 0.8, 0.35), max(rim * 0.8, outside < 0.0 ? 0.07 : 0.0));
}
