// How levels of light look. The shaders, the C++ and users' own renderers all compile this text, so
// it keeps to what GLSL 3.30 and C++ with glm have in common. docs/light.md describes it.

// The linear light of these levels of red, green and blue. Three levels of the strongest double it,
// and a channel four levels behind has half as much. Level 0 has none.
vec3 lamplight(vec3 levels) {
    float most = max(levels.r, max(levels.g, levels.b));
    return 9.0f * exp2((most - 31.0f) / 3.0f) * max(exp2((levels - most) / 4.0f) - exp2(-most / 4.0f), 0.0f);
}

// The part of the sky's light, from 0 to 1, that this level of sky stands for. Four levels double it.
float skylight(float level) { return max(exp2((level - 31.0f) / 4.0f) * 1.0047f - 0.0047f, 0.0f); }

// How bright the day is at a place. `sky` is from skylight, `ambient` and `sun` are the day's linear
// light in the open, and `sunlit` of the sun's falls here.
float day_brightness(float sky, vec3 ambient, vec3 sun, float sunlit) {
    return dot((ambient + 0.5f * sun) * (sky * sky) + sun * sunlit, vec3(0.3f, 0.55f, 0.15f));
}

// The part of a lamp's light that shows in such a day. A lamp is as bright as it is only to an eye
// that is used to the dark, and the real day is a thousand times brighter.
float lamp_share_in(float day) { return 1.0f / (1.0f + 40.0f * day * day * day); }

// The two together.
float lamp_share(float sky, vec3 ambient, vec3 sun, float sunlit) { return lamp_share_in(day_brightness(sky, ambient, sun, sunlit)); }
