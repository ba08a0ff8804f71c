// What the standalone shaders of chunks work out at each vertex, and not for each pixel. BETWEEN is
// `out` in the one stage and `in` in the other.
VARYING(9) BETWEEN highp vec3 eye_offset;
VARYING(10) BETWEEN highp vec3 in_shadow_map;
VARYING(11) BETWEEN mediump vec3 air;       // The colour that fog fades into.
VARYING(12) BETWEEN mediump vec4 open_sky;  // The sky's light, and the lamps' shading.
