// The built-in functions that Vulkan leaves undefined, or inexact, outside a range. No other shader
// calls those itself.

const float tau = 6.2831853;

// A base that rounding or multisampling has taken to 0 or below counts as all but 0.
float power(float base, float exponent) { return pow(max(base, 1e-20), exponent); }
vec3 power(vec3 base, vec3 exponent) { return pow(max(base, 1e-20), exponent); }

// Of any angle. A GPU's own is exact only from -pi to pi.
float sine(float angle) { return sin(angle - tau * round(angle / tau)); }
vec2 sine(vec2 angle) { return sin(angle - tau * round(angle / tau)); }
vec3 sine(vec3 angle) { return sin(angle - tau * round(angle / tau)); }
float cosine(float angle) { return sine(angle + tau / 4.0); }
