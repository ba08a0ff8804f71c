shader_type spatial;
render_mode cull_disabled;
#define KARST_THINNESS 0.25
#include "chunk.gdshaderinc"

void fragment() {
	vec4 look = karst_look(int(karst_look_numbers.x));
	vec4 color = karst_block_color(UV, look);
	ALBEDO = karst_output(color.rgb);
	EMISSION = karst_output(karst_glow(color.rgb, look.w));
	AO = karst_ambient_share();
	ROUGHNESS = 1.0;
	SPECULAR = 0.0;
	ALPHA = color.a;
	ALPHA_SCISSOR_THRESHOLD = 0.5;
}
