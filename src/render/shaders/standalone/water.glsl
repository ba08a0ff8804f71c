// The standalone form of ../water.glsl. Its waves are two fetches of noise, which mip levels calm.

vec3 hue_of(vec3 color) { return color / max(color.r, max(color.g, color.b)); }

// `at` is anchored.
vec2 wave_slope(highp vec2 at) {
    highp float time = frame.seconds / 128.0;
    return (noise_at(at / 64.0 + time).gb + noise_at(at.yx / 16.0 - time).gb) * 0.1 - 0.1;
}

// From above: its colour, multiplied by how much of what lies behind it that hides, and that share.
// `body` is its own lit colour, and `horizon` and `sunlight` are what it mirrors.
vec4 water(vec3 body, float depth, vec3 facing, vec3 view, vec3 horizon, vec3 sunlight) {
    float slant = dot(view, facing), grazing = clamp(1.0 + slant, 0.0, 1.0), square = grazing * grazing;
    float mirror = 0.02 + 0.6 * square * square * grazing, shallow = exp2(-0.36 * depth);
    float glint = exp2(400.0 * min(dot(view - 2.0 * slant * facing, frame.towards_light.xyz) - 1.0, 0.0) + 1.5);
    float hidden = (1.0 - 0.8 * shallow) * (1.0 - mirror);
    return vec4(body * (hidden * (0.5 + 0.5 * shallow)) + horizon * mirror + sunlight * glint, hidden + mirror);
}
