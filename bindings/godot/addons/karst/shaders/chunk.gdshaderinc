// The vertex and light functions of a chunk's parts. Include it, and write only fragment().
//
// COLOR is a stain in sRGB, and its cover. CUSTOM0 has, as for karst_bytes, the levels of red, green
// and blue; the tint; and the sky's level with the ambient occlusion. Then it has the number of a look.
// On smooth rock, for which KARST_SMOOTH is defined, CUSTOM1 has two more looks, and UV the weights of
// the first two.
#include "world.gdshaderinc"

varying vec3 karst_place;  // As from karst_to_voxels.
varying vec3 karst_normal;  // Along the voxels' axes.
varying vec3 karst_tint;  // Of the biome, and of bounced light.
varying vec4 karst_stain;
varying vec3 karst_lamps;  // The light of lamps, lava and crystals.
varying float karst_sky;
varying float karst_open;  // 1 in the open, and less in a corner.
varying flat vec3 karst_look_numbers;

void vertex() {
	karst_place = (karst_to_voxels * (MODEL_MATRIX * vec4(VERTEX, 1.0))).xyz;
	karst_normal = NORMAL;
	karst_tint = karst_bytes(CUSTOM0.y) * (255.0 / 128.0);
	karst_stain = vec4(karst_from_srgb(COLOR.rgb) * COLOR.a, COLOR.a);
	karst_open = mix(0.3, 1.0, karst_bytes(CUSTOM0.z).y);
	vec4 levels = vec4(karst_bytes(CUSTOM0.x), karst_bytes(CUSTOM0.z).x) * (255.0 / 8.0);
	float sky = karst_has_sky ? skylight(levels.a) : 1.0;
	karst_sky = sky;
	// Lamps' light has no direction, so faces are told apart by a fixed shading.
	float shading = 0.8 + 0.12 * NORMAL.y + 0.08 * abs(NORMAL.y) - 0.12 * abs(NORMAL.x);
	karst_lamps = lamplight(levels.rgb) * shading * (karst_has_sky ? lamp_share(sky, karst_ambient, karst_direct, 0.0) : 1.0);
#ifdef KARST_SMOOTH
	karst_look_numbers = vec3(CUSTOM0.w, CUSTOM1.xy);
#else
	karst_look_numbers = CUSTOM0.www;
#endif
#ifdef KARST_SWAYS
	vec3 at = (karst_to_voxels * (MODEL_MATRIX * vec4(VERTEX, 1.0))).xyz;
	VERTEX.xz += sin(TIME * (TAU / 4.0) + at.zx * (TAU / 8.0)) * 0.05 * (1.0 - UV.y);
#endif
}

// A stain takes the place of a texture's own colour, `mean`, and the pattern shows through it.
vec3 karst_stained(vec3 color, vec3 mean) {
	float tone = (color.r + color.g + color.b) / max(mean.r + mean.g + mean.b, 1e-3);
	return color * (1.0 - clamp(karst_stain.a, 0.0, 1.0)) + max(karst_stain.rgb, 0.0) * clamp(tone, 0.3, 1.6);
}

// A block's texture, with its stain and its tint.
vec4 karst_block_color(vec2 uv, vec4 look) {
	vec4 texel = karst_linear(texture(karst_blocks, vec3(uv, look.x)));
	vec3 mean = karst_linear(textureLod(karst_blocks, vec3(0.5, 0.5, look.x), 16.0)).rgb;
	float speckle = 0.96 + 0.08 * karst_random(floor(karst_place - 0.01 * karst_normal), 1024);
	return vec4(karst_stained(texel.rgb, mean) * karst_tint * speckle * mix(vec3(1.0), karst_drift(karst_place), max(karst_normal.y, 0.0)), texel.a);
}

// For EMISSION: the lamps' light on that colour, and an emitter's own. The last term is all that a sealed cave has.
vec3 karst_glow(vec3 color, float emission) {
	float peak = max(color.r, max(color.g, color.b));
	vec3 light = max(karst_lamps, 0.0) * karst_open + vec3(0.001, 0.0012, 0.0018);
	light /= 1.0 + 0.3 * max(light.r, max(light.g, light.b));
	return color * mix(light, vec3(emission * (0.6 + peak)), emission > 0.0 ? smoothstep(0.05, 0.3, peak) : 0.0);
}

// For AO, which scales Godot's ambient light.
float karst_ambient_share() { return clamp(karst_sky * karst_open * karst_facing_sky(karst_normal), 0.0, 1.0); }

#include "light.gdshaderinc"
