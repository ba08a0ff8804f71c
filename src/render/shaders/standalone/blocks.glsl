// What the standalone stages that draw blocks share. A quad may be 32 m wide, so each pixel fetches
// its own light. BETWEEN is `out` in the one stage and `in` in the other.
VARYING(1) BETWEEN highp vec4 on_face;  // Voxels along the quad, and the place on its texture.
VARYING(2) flat BETWEEN highp uvec4 corners;  // Words of its first light, stain and liquid; corners in a row.
VARYING(3) flat BETWEEN highp vec3 face_size;  // Just under its width and height; its layer.
VARYING(4) BETWEEN mediump vec3 face_tint;
VARYING(5) flat BETWEEN mediump vec4 face_normal;  // And how far it faces the sun.
VARYING(6) flat BETWEEN mediump vec4 open_sky;     // The sky's light, and the lamps' shading.
VARYING(7) flat BETWEEN mediump vec2 emission_and_tone;
VARYING(9) BETWEEN highp vec3 offset;         // From the viewer.
VARYING(10) BETWEEN highp vec4 in_shadow_map;  // And how far that can tell.
VARYING(11) BETWEEN mediump vec3 air;         // What fog fades into.
VARYING(13) flat BETWEEN highp float vanishing;  // For each metre, towards the end of the view.
#ifdef LIQUID
VARYING(12) BETWEEN highp vec4 on_waves;  // The place in the ripples' noise, and the current in its units.
VARYING(14) flat BETWEEN mediump vec3 drift;  // The seconds for which each copy has drifted, and the second's share.
#endif
