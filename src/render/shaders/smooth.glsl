// What the two stages that draw smooth rock share. BETWEEN is `out` in one and `in` in the other.
VARYING(0) BETWEEN vec3 position;
VARYING(1) BETWEEN vec4 normal_and_occlusion;
VARYING(2) BETWEEN vec3 shares;  // Of the three materials.
VARYING(3) flat BETWEEN uvec3 materials;
VARYING(4) BETWEEN vec4 levels;
VARYING(5) BETWEEN vec3 bounce;
VARYING(6) BETWEEN vec4 stain;  // Its colour is multiplied by its cover.
#ifdef STANDALONE
VARYING(7) BETWEEN mediump vec4 view_and_thinness;
VARYING(14) BETWEEN mediump vec3 rock_tint;
VARYING(15) BETWEEN mediump vec4 finish;  // Gloss, glow, emission and mean, as in Look.
#endif
