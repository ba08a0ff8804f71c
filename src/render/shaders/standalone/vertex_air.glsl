#include "../sky.glsl"
#include "../heavens.glsl"

// Land that fades away must leave the clouds behind it, and no hole of its shape.
vec3 air_behind(vec3 from_eye) {
    vec3 direction = normalize(from_eye + 1e-6), color = sky_color(direction);
#ifdef FADING
    if (frame.has_sky != 0.0 && direction.y > 0.0) color = mix(color, with_clouds(color, direction), vanished(from_eye));
#endif
    return color;
}
