// The ground beyond the chunks.
//
// COLOR is the sRGB of level ground, and whether that glows. CUSTOM0 has, as for karst_bytes, the sRGB
// of steep ground; that of the canopy; and whether it is smooth rock, the canopy's cover and the
// daylight. UV has the metres up to the next coarser level and the sea's depth, and UV2 the distances,
// as multiples of karst_detail, over which to go there.
shader_type spatial;
#include "world.gdshaderinc"

varying vec3 place;
varying vec3 ground_normal;
varying vec4 top;
varying vec4 side;
varying vec4 canopy;
varying float karst_sky;

void vertex() {
	// Shadow passes must bend the land as the camera's does.
	mat4 to_voxels = karst_to_voxels * MODEL_MATRIX;
	float away = distance((to_voxels * vec4(VERTEX, 1.0)).xyz, (karst_to_voxels * MAIN_CAM_INV_VIEW_MATRIX[3]).xyz) / karst_detail;
	VERTEX.y += UV.x * smoothstep(UV2.x, UV2.y, away);
	place = (to_voxels * vec4(VERTEX, 1.0)).xyz;
	ground_normal = NORMAL;
	top = vec4(karst_from_srgb(COLOR.rgb), COLOR.a);
	vec3 more = karst_bytes(CUSTOM0.z);
	side = vec4(karst_from_srgb(karst_bytes(CUSTOM0.x)), more.x);
	canopy = vec4(karst_from_srgb(karst_bytes(CUSTOM0.y)), more.y * smoothstep(karst_canopy_range.x, karst_canopy_range.y, away));
	karst_sky = more.z;
}

void fragment() {
	vec3 up = normalize(ground_normal);
	float metres_a_pixel = length(fwidth(place));
	// Cubes a few pixels across stand in for the blocks.
	float grain_metres = exp2(clamp(floor(log2(metres_a_pixel * 2.0)), 0.0, 4.0));
	float grain = karst_random(floor((place - 0.05 * up) / grain_metres), int(1024.0 / grain_metres)) - 0.5;
	vec3 color = mix(side.rgb, top.rgb, smoothstep(0.45, 0.85, abs(up.y) + 0.25 * grain)) * karst_drift(place);
	color *= 0.72 + 0.4 * karst_cloud(place * vec3(1.0, 0.25, 1.0), 8.0) + 0.16 * grain;
	float cover = 1.0 - pow(1.0 - clamp(canopy.a, 0.0, 0.99), 1.0 + 1.2 / (0.25 + abs(dot(NORMAL, VIEW))));
	color = mix(color, canopy.rgb * (0.7 + 0.6 * grain), cover);

	float wet = clamp(UV.y / max(fwidth(UV.y), 1e-3), 0.0, 1.0);
	vec4 sea = karst_water(karst_sea, max(UV.y, 0.0));
	color = mix(color, sea.rgb, wet * mix(sea.a, 1.0, pow(1.0 - min(abs(dot(NORMAL, VIEW)), 1.0), 4.0)));
	vec2 slope = wet * karst_waves(place, TIME, metres_a_pixel);
	NORMAL = normalize(NORMAL - mat3(VIEW_MATRIX) * normalize(MODEL_NORMAL_MATRIX * vec3(slope.x, 1e-4, slope.y)) * length(slope));
	ALBEDO = karst_output(max(color, 0.0));
	EMISSION = karst_output(max(top.rgb, 0.0) * clamp(top.a, 0.0, 1.0));
	AO = clamp(karst_sky * karst_facing_sky(up), 0.0, 1.0);
	ROUGHNESS = mix(1.0, 0.08, wet);
	SPECULAR = 0.22 * wet;
}

#include "light.gdshaderinc"
