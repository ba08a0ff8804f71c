shader_type spatial;
#define KARST_SWAYS
#include "chunk.gdshaderinc"

void fragment() {
	vec4 look = karst_look(int(karst_look_numbers.x));
	// The texture repeats, and a stem's foot must not show over its tip.
	vec4 color = karst_block_color(clamp(UV, 0.02, 0.98), look);
	ALBEDO = karst_output(color.rgb);
	EMISSION = karst_output(karst_glow(color.rgb, look.w));
	AO = karst_ambient_share();
	ROUGHNESS = 1.0;
	SPECULAR = 0.0;
	// Smaller mip levels thin a stem out, so less of one is enough there.
	ALPHA = color.a * mix(1.0, 2.5, smoothstep(0.1, 0.4, fwidth(UV.y)));
	ALPHA_SCISSOR_THRESHOLD = 0.5;
}
