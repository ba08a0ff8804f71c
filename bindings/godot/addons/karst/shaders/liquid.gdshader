shader_type spatial;
render_mode cull_disabled;
#include "chunk.gdshaderinc"

uniform sampler2D depths : hint_depth_texture, filter_nearest;

void fragment() {
	// Nothing is sorted, so the far side of a body of liquid would show through the near one.
	if (!FRONT_FACING && karst_normal.y < 0.5) {
		discard;
	}
	vec4 look = karst_look(int(karst_look_numbers.x));
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	vec4 bed = INV_PROJECTION_MATRIX * vec4(vec3(SCREEN_UV, texture(depths, SCREEN_UV).x) * 2.0 - 1.0, 1.0);
#else
	vec4 bed = INV_PROJECTION_MATRIX * vec4(SCREEN_UV * 2.0 - 1.0, texture(depths, SCREEN_UV).x, 1.0);
#endif
	float facing = abs(dot(NORMAL, VIEW));
	float depth = FRONT_FACING ? min(distance(bed.xyz / bed.w, VERTEX) * max(facing, 0.15), 30.0) : 2.0;
	vec3 own = karst_linear(textureLod(karst_blocks, vec3(0.5, 0.5, look.x), 16.0)).rgb;
	vec4 color = karst_water(own, depth);
	vec2 slope = karst_waves(karst_place, TIME, length(fwidth(karst_place)));
	// What falls is white.
	float falling = karst_cloud(karst_place * vec3(2.0, 0.5, 2.0) + vec3(0.0, TIME * 2.0, 0.0), 1.0);
	color = mix(color, vec4(0.6, 0.66, 0.68, 0.9), (1.0 - abs(karst_normal.y)) * smoothstep(0.25, 0.75, falling));
	if (look.w > 0.0) {
		color = vec4(karst_block_color(UV, look).rgb * (0.85 + 3.0 * slope.x), 1.0);
	}
	NORMAL = normalize(NORMAL - mat3(VIEW_MATRIX) * normalize(MODEL_NORMAL_MATRIX * vec3(slope.x, 1e-4, slope.y)) * length(slope));
	ALBEDO = karst_output(color.rgb);
	EMISSION = karst_output(karst_glow(color.rgb, look.w));
	AO = karst_ambient_share();
	ROUGHNESS = look.w > 0.0 ? 1.0 : 0.08;
	SPECULAR = 0.22 * clamp(karst_sky, 0.0, 1.0);
	ALPHA = mix(color.a, 1.0, pow(1.0 - min(facing, 1.0), 4.0));
}
