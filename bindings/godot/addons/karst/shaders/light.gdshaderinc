// Godot's lights on the terrain. It follows a varying `karst_sky`, the part of the sky's light that
// reaches a place, which keeps the sun out of caves where no shadow map can tell.
#ifndef KARST_THINNESS
// The part of a light that shines through from behind.
#define KARST_THINNESS 0.0
#endif

void light() {
	vec3 arriving = LIGHT_COLOR / PI * ATTENUATION * (LIGHT_IS_DIRECTIONAL ? clamp(karst_sky * 6.0, 0.0, 1.0) : 1.0);
	float facing = max(dot(NORMAL, LIGHT), 0.0);
	DIFFUSE_LIGHT += arriving * max(facing, KARST_THINNESS);
	// A normalised Blinn-Phong lobe, with Schlick's Fresnel term.
	vec3 halfway = normalize(LIGHT + VIEW);
	float gloss = 1.0 - ROUGHNESS;
	float sharpness = exp2(3.0 + 7.0 * gloss);
	float fresnel = 0.04 + 0.5 * pow(1.0 - clamp(dot(LIGHT, halfway), 0.0, 1.0), 5.0);
	float lobe = pow(max(dot(NORMAL, halfway), 1e-4), sharpness) * sharpness / 8.0;
	SPECULAR_LIGHT += arriving * SPECULAR_AMOUNT * facing * gloss * fresnel * lobe;
}
