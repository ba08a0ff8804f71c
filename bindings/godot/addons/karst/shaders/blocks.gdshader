shader_type spatial;
#include "chunk.gdshaderinc"

void fragment() {
	vec4 look = karst_look(int(karst_look_numbers.x));
	vec4 color = karst_block_color(UV, look);
	ALBEDO = karst_output(color.rgb);
	EMISSION = karst_output(karst_glow(color.rgb, look.w));
	AO = karst_ambient_share();
	ROUGHNESS = 1.0 - 0.9 * look.y;
	SPECULAR = 0.5 * look.y * clamp(karst_sky, 0.0, 1.0);
}
