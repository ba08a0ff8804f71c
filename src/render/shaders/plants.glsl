// What the two stages that draw plants share. BETWEEN is `out` in one and `in` in the other.
VARYING(0) BETWEEN vec2 uv;
VARYING(1) BETWEEN vec3 position;
VARYING(2) flat BETWEEN uvec3 plant;  // Its vertex light's word, its look, and whether it is marked.
