// What the stages that draw LOD nodes share. BETWEEN is `out` in one and `in` in the other.
VARYING(0) BETWEEN vec3 position;
VARYING(1) BETWEEN vec4 normal_and_depth;  // The sea's depth is negative on land.
VARYING(2) BETWEEN vec4 top;               // Alpha is 1 on smooth rock, and 0 on blocks.
VARYING(3) BETWEEN vec4 side;              // Alpha is the daylight.
VARYING(4) BETWEEN vec4 canopy;            // Alpha is its cover.
VARYING(5) BETWEEN vec2 glow_and_speckle;
// `top` again where it is pale, and where it is green, with 1 for alpha; and 0 elsewhere.
VARYING(6) BETWEEN vec4 pale;
VARYING(7) BETWEEN vec4 green;

const float lod_units = 28.0 * 2048.0;

// As LodSelector::split_distance.
float split_distance(uint level) { return frame.detail * 0.625 * float(1u << level); }

// From 0 to 1 as trees give way to a canopy. Both eyes, and the sun, measure from one place.
float canopy_part(vec3 at) { return smoothstep(0.72, 0.98, distance(at, frame.viewer.xyz) / split_distance(4u)); }
