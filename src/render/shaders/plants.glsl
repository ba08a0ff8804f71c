// What the two stages that draw plants share. BETWEEN is `out` in one and `in` in the other.
layout(location = 0) BETWEEN vec2 uv;
layout(location = 1) BETWEEN vec3 position;
layout(location = 2) flat BETWEEN uvec3 plant;  // Its vertex light's word, its look, and whether it is marked.
