// Exponential height fog: a dense layer on the valleys' floor, and a thin, deep one over it. It follows sky.glsl.
const vec2 mist_heights = vec2(26.0, 220.0), mist_shares = vec2(1.0, 0.13);

// The air is clear in a cave, whatever its depth.
float mist_on_floor() { return frame.mist.x * smoothstep(0.0, 0.25, frame.daylight_at_eye); }
vec2 mist_levels(float y) { return max(y - frame.mist.y, -8.0) / mist_heights; }

// What a metre of it hides.
float mist_at(float y) { return mist_on_floor() * dot(mist_shares, exp(-mist_levels(y))); }

// Its optical depth.
float mist_between(vec3 from_eye) {
    float eye = frame.eye[view_index].y;
    vec2 low = mist_levels(min(eye, eye + from_eye.y)), rise = max(mist_levels(max(eye, eye + from_eye.y)) - low, 0.01);
    return mist_on_floor() * length(from_eye) * dot(mist_shares, exp(-low) * (1.0 - exp(-rise)) / rise);
}

vec3 sunlit_mist(vec3 direction) { return frame.direct.rgb * (0.1 + 0.13 / (1.36 - 1.16 * dot(direction, frame.towards_light.xyz))); }

// Its colour, and how much that hides. It lies in banks.
vec4 mist_before(vec3 from_eye) {
    if (frame.mist.x == 0.0) return vec4(0.0);
    vec3 direction = normalize(from_eye), end = direction * min(length(from_eye), frame.reach);
    float bank = noise_level(over_clouds(frame.eye[view_index].xyz + end) * 3.0, 1.0).r;
    float patchy = mix(0.25 + 1.5 * bank, 1.0, smoothstep(0.3, 1.0, length(end) / frame.reach));
    return vec4(mix(frame.ambient.rgb, frame.horizon.rgb, 0.6) * 0.8 + sunlit_mist(direction), 1.0 - exp(-mist_between(end) * patchy));
}
