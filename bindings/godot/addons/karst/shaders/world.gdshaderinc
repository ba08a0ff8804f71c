// What the terrain gives each of its materials. Colours are linear unless they are called outputs.
#include "curves.gdshaderinc"

// A texel for each facing of each material: its layer, gloss, glow and emission.
uniform sampler2D karst_looks : filter_nearest;
uniform sampler2DArray karst_blocks : source_color, filter_nearest_mipmap;
uniform sampler2DArray karst_rock : source_color, filter_linear_mipmap_anisotropic;
// From the scene to voxels, give or take multiples of 1,024. It holds still as the origin shifts.
uniform mat4 karst_to_voxels;
uniform bool karst_has_sky = true;
uniform vec3 karst_ambient;
uniform vec3 karst_direct;
uniform vec3 karst_sea;
// Metres of chunks, and multiples of that over which far trees give way to a canopy.
uniform float karst_detail = 128.0;
uniform vec2 karst_canopy_range;

vec3 karst_from_srgb(vec3 color) {
	return mix(color / 12.92, pow((max(color, 0.0) + 0.055) / 1.055, vec3(2.4)), step(0.04045, color));
}

// The Compatibility renderer gives textures, and takes ALBEDO and EMISSION, in sRGB.
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
vec4 karst_linear(vec4 texel) { return vec4(karst_from_srgb(texel.rgb), texel.a); }
vec3 karst_output(vec3 color) { return max(1.055 * pow(clamp(color, 0.0, 2.0), vec3(1.0 / 2.4)) - 0.055, 0.0); }
#else
vec4 karst_linear(vec4 texel) { return texel; }
vec3 karst_output(vec3 color) { return color; }
#endif

// The three bytes in one of a custom attribute's numbers, each from 0 to 1.
vec3 karst_bytes(float number) { return vec3((uvec3(uint(number)) >> uvec3(0u, 8u, 16u)) & uvec3(255u)) / 255.0; }

vec4 karst_look(int index) { return texelFetch(karst_looks, ivec2(index & 255, index >> 8), 0); }

// From 0 to 1 for a cell, of which `period` make a repeat. That must be a power of 2.
float karst_random(vec3 cell, int period) {
	uvec3 at = uvec3(ivec3(cell) & ivec3(period - 1));
	uint hash = at.x * 2654435761u + at.y * 2246822519u + at.z * 3266489917u;
	hash = (hash ^ (hash >> 15u)) * 739982445u;
	return float(hash >> 8u) / 16777216.0;
}

// From 0 to 1, with a feature every so many metres: a power of 2.
float karst_noise(vec2 place, float metres) {
	int period = int(1024.0 / metres);
	vec3 cell = vec3(floor(place / metres), 0.0);
	vec2 part = smoothstep(0.0, 1.0, fract(place / metres));
	float near = mix(karst_random(cell, period), karst_random(cell + vec3(1.0, 0.0, 0.0), period), part.x);
	float far = mix(karst_random(cell + vec3(0.0, 1.0, 0.0), period), karst_random(cell + vec3(1.0, 1.0, 0.0), period), part.x);
	return mix(near, far, part.y);
}

// The same, changing with height too.
float karst_cloud(vec3 place, float metres) {
	return 0.5 * (karst_noise(place.xz + place.y, metres) + karst_noise(place.zy - place.x + 37.0 * metres, metres));
}

// It multiplies the colour of level ground, near and far alike, so that no field is of one green.
vec3 karst_drift(vec3 place) { return 1.0 + (karst_noise(place.xz, 32.0) - 0.5) * vec3(0.3, 0.16, 0.04); }

// Less of the sky's light falls on a wall or a ceiling than on a floor.
float karst_facing_sky(vec3 normal) { return (0.75 + 0.25 * normal.y) * (1.0 - 0.12 * abs(normal.x)); }

// The slope of the waves, along x and z. They flatten as they shrink to a pixel.
vec2 karst_waves(vec3 place, float seconds, float metres_a_pixel) {
	vec2 slope = vec2(0.0);
	// Whole numbers of them fit in 1,024 m.
	vec2 waves = vec2(101.0, -41.0);
	float bend = 9.0 * karst_noise(place.xz, 16.0);
	for (int i = 0; i < 4; i++) {
		vec2 way = waves * (TAU / 1024.0);
		float fading = 1.0 - smoothstep(0.4, 1.6, length(way) * metres_a_pixel);
		slope += normalize(way) * cos(dot(way, place.xz) + seconds * (TAU / 6.0) * float(i + 1) + bend) * 0.02 * fading;
		waves = vec2(waves.x - 2.0 * waves.y, 2.0 * waves.x + waves.y);
	}
	return slope;
}

// The colour of so many metres of a clear liquid, and how much of its bed that hides.
vec4 karst_water(vec3 color, float depth) {
	return vec4(color * mix(0.22, 0.55, exp(-0.25 * depth)), 1.0 - 0.7 * exp(-0.3 * depth));
}
