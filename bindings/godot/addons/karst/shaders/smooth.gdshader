shader_type spatial;
#define KARST_SMOOTH
#include "chunk.gdshaderinc"

// Triplanar mapping of the material whose first look is `first`. The results are multiplied by `share`.
void add_material(int first, float share, vec3 weights, vec3 at, mat3 spread, inout vec3 color, inout vec3 mean, inout vec4 finish) {
	if (share < 0.004) {
		return;
	}
	vec4 side = karst_look(first + 1);
	float level = karst_look(first + (karst_normal.y > 0.0 ? 0 : 2)).x;
	vec4 texel = weights.x * textureGrad(karst_rock, vec3(at.z, -at.y, side.x), spread[0].zy, spread[1].zy);
	texel += weights.y * textureGrad(karst_rock, vec3(at.xz, level), spread[0].xz, spread[1].xz);
	texel += weights.z * textureGrad(karst_rock, vec3(at.x, -at.y, side.x), spread[0].xy, spread[1].xy);
	color += share * karst_linear(texel).rgb;
	mean += share * karst_linear(textureLod(karst_rock, vec3(0.5, 0.5, weights.y > 0.5 ? level : side.x), 16.0)).rgb;
	finish += share * side;
}

void fragment() {
	vec3 weights = max(abs(normalize(karst_normal)) - 0.4, 0.0);
	weights = weights * weights / dot(weights, weights);
	// Noise frays the borders between materials, which would else show the grid.
	float fine = karst_cloud(karst_place, 1.0);
	vec3 shares = max(vec3(UV, 1.0 - UV.x - UV.y), 0.0) * exp2(4.0 * (fine - 0.5) * sin(karst_look_numbers * 2.4));
	shares = shares * shares / dot(shares, shares);
	// A slow warp takes the textures off their grid, so that no repeat lines up with the next.
	float broad = karst_cloud(karst_place, 8.0);
	float bend = karst_cloud(karst_place, 32.0);
	vec3 at = karst_place / 4.0 + vec3(0.4 * broad, 1.5 * bend + 0.3 * broad, 1.2 * bend);
	mat3 spread = mat3(dFdx(at), dFdy(at), vec3(0.0));
	vec3 color = vec3(0.0);
	vec3 mean = vec3(0.0);
	vec4 look = vec4(0.0);
	for (int i = 0; i < 3; i++) {
		add_material(int(karst_look_numbers[i]), shares[i], weights, at, spread, color, mean, look);
	}
	color = karst_stained(color, mean) * karst_tint * (0.7 + 0.45 * broad + 0.15 * fine);

	vec3 glow = karst_glow(color / (1.0 + 2.0 * look.z), look.w);
	if (look.z > 0.0) {
		// Light from within, which deepens in colour where its way was long.
		vec3 inside = karst_place - 4.0 * normalize(mat3(karst_to_voxels) * (mat3(INV_VIEW_MATRIX) * VIEW));
		float clear = smoothstep(0.25, 1.0, 0.65 * karst_cloud(inside, 16.0) + 0.35 * karst_cloud(inside, 4.0) + 0.3 * (fine - 0.5) + 0.1 - 0.12 * karst_normal.y);
		glow += look.z * pow(clamp(color, 1e-3, 1.0), vec3(mix(2.5, 0.6, clear))) * mix(0.16, 1.25, clear * clear) * karst_open;
		// A glossy floor mirrors the glow of the rock over it.
		float grazing = pow(1.0 - clamp(dot(NORMAL, VIEW), 0.0, 1.0), 3.0);
		glow += mix(color, vec3(0.35, 0.7, 0.95), 0.7) * mix(0.1, 0.5, clear) * look.y * mix(0.15, 0.9, grazing) * karst_open;
	}
	ALBEDO = karst_output(color / (1.0 + 2.0 * look.z));
	EMISSION = karst_output(glow);
	AO = karst_ambient_share();
	ROUGHNESS = 1.0 - 0.9 * look.y;
	SPECULAR = 0.5 * look.y * clamp(karst_sky, 0.0, 1.0);
}
