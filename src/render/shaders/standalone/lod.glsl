// What the standalone stages that draw LOD nodes share, beyond ../lod.glsl.
VARYING(9) BETWEEN mediump vec3 air;
VARYING(10) BETWEEN mediump vec3 clearness;
VARYING(11) BETWEEN mediump vec3 top_light;    // That leaves a white top.
VARYING(12) BETWEEN mediump vec4 side_color;   // Lit. Alpha is the share of the view that sides have.
VARYING(13) BETWEEN mediump vec4 crown_color;  // Lit. Alpha is the canopy's cover.
VARYING(14) BETWEEN mediump vec3 towards;      // From the eye, as if it were above the sea.
VARYING(15) flat BETWEEN mediump vec3 sea_light;
