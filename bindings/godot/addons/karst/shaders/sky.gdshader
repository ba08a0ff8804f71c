// The sky of the terrain's own environment. Its uniforms are those of KarstWorld.get_sky.
shader_type sky;
#include "world.gdshaderinc"

uniform bool has_sky = true;
uniform vec3 towards_sun;
uniform vec3 towards_light;
uniform vec3 direct;
uniform vec3 ambient;
uniform vec3 zenith;
uniform vec3 horizon;
uniform float clouds;

float cloudiness(vec2 at) {
	return 0.5 * karst_noise(at, 32.0) + 0.27 * karst_noise(at, 16.0) + 0.13 * karst_noise(at, 8.0) + 0.07 * karst_noise(at, 4.0) + 0.03 * karst_noise(at, 1.0);
}

void sky() {
	float up = max(EYEDIR.y, 0.0);
	vec3 color = mix(zenith, horizon, exp(-3.6 * up));
	if (has_sky) {
		float near_light = pow(max(dot(EYEDIR, towards_light), 1e-4), 4.0);
		float is_low = 1.0 - smoothstep(0.0, 0.4, towards_light.y);
		color += direct * (vec3(1.0, 0.8, 0.5) * is_low * (0.05 + 0.6 * near_light) * exp(-6.0 * up) + 0.1 * near_light);
		// The sun would be mirrored twice, as the light has its own glint.
		if (!AT_CUBEMAP_PASS) {
			color += (direct * 4.0 + 0.3) * (1.0 - smoothstep(0.02, 0.03, distance(EYEDIR, towards_light))) * smoothstep(0.0, 0.03, EYEDIR.y);
		}
		vec2 at = EYEDIR.xz / (up + 0.12) * 48.0;
		float edge = 0.78 - 0.6 * clouds;
		float depth = cloudiness(at);
		float lit = clamp(0.75 + 4.0 * (depth - cloudiness(at + 4.0 * towards_light.xz)) - 1.6 * max(depth - edge - 0.08, 0.0), 0.15, 1.0);
		float cover = smoothstep(edge, edge + 0.14, depth) * smoothstep(0.01, 0.16, up) * min(clouds * 20.0, 1.0);
		color = mix(color, (ambient * 0.9 + direct * 0.7 * lit) * mix(0.25, 1.0, smoothstep(-0.15, 0.05, towards_sun.y)), 0.95 * cover);
	}
	COLOR = karst_output(color);
}
