// Far trees and buildings, as instances of a cube. COLOR is sRGB, and its alpha is 0 for what was
// built, 1 for what glows and 2 for what has grown.
shader_type spatial;
#include "world.gdshaderinc"

varying flat vec4 paint;
varying vec3 place;
varying vec3 box_normal;
varying float karst_sky;

void vertex() {
	mat4 to_voxels = karst_to_voxels * MODEL_MATRIX;
	float away = distance(to_voxels[3].xyz, (karst_to_voxels * MAIN_CAM_INV_VIEW_MATRIX[3]).xyz) / karst_detail;
	bool has_grown = COLOR.a > 1.5;
	// A crown is darker underneath.
	karst_sky = has_grown ? 0.8 + 0.4 * VERTEX.y : 1.0;
	VERTEX *= has_grown ? 1.0 - smoothstep(karst_canopy_range.x, karst_canopy_range.y, away) : 1.0;
	place = (to_voxels * vec4(VERTEX, 1.0)).xyz;
	box_normal = NORMAL;
	paint = vec4(karst_from_srgb(COLOR.rgb), COLOR.a);
}

void fragment() {
	float grain = (karst_random(floor(place - 0.05 * box_normal), 1024) - 0.5) * (1.0 - smoothstep(0.5, 2.0, length(fwidth(place))));
	ALBEDO = karst_output(paint.rgb * (paint.a > 1.5 ? 0.8 + 0.45 * grain : 1.0));
	EMISSION = karst_output(abs(paint.a - 1.0) < 0.5 ? paint.rgb : vec3(0.0));
	AO = clamp(karst_sky * karst_facing_sky(box_normal), 0.0, 1.0);
	ROUGHNESS = 1.0;
	SPECULAR = 0.0;
}

#include "light.gdshaderinc"
