// What the two stages that draw smooth rock share. BETWEEN is `out` in one and `in` in the other.
layout(location = 0) BETWEEN vec3 position;
layout(location = 1) BETWEEN vec4 normal_and_occlusion;
layout(location = 2) BETWEEN vec3 shares;  // Of the three materials.
layout(location = 3) flat BETWEEN uvec3 materials;
layout(location = 4) BETWEEN vec4 levels;
layout(location = 5) BETWEEN vec3 bounce;
layout(location = 6) BETWEEN vec4 stain;  // Its colour is multiplied by its cover.
