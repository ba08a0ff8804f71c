// What the standalone stages that draw blocks share, beyond ../blocks.glsl.
VARYING(6) BETWEEN highp vec4 on_textures;  // The material's, and the noise.
VARYING(7) flat BETWEEN mediump vec2 shuffles;
VARYING(13) flat BETWEEN mediump vec3 face_normal;
VARYING(14) flat BETWEEN highp uvec3 hash_steps;  // The first voxel's, and what a step along each side adds.
VARYING(15) flat BETWEEN mediump vec3 mottling;
