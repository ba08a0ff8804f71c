// What a vertex shader of the terrain knows of its draw, as ChunkInstance. It has no vertex buffer,
// and pulls its vertices from the page. LOD_NODE is defined for the horizon's.
#define DISSOLVE_VERTEX
#include "dissolve.glsl"
#define BETWEEN out

layout(location = 0) in vec3 instance_origin;
#ifdef LOD_NODE
layout(location = 1) in uvec2 instance_words;
#define first_vertex instance_words.x
#define lod_level instance_words.y
#else
layout(location = 1) in uvec4 instance_words;
#define first_light instance_words.x
#define first_stain instance_words.y
#define first_liquid_corner instance_words.z
#define first_vertex instance_words.w
#endif

// It includes the draw's base vertex, which a back end that has none must add here.
uint page_vertex() { return uint(gl_VertexIndex); }
