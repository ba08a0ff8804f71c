// What a vertex shader of the terrain knows of its draw, as ChunkInstance. It has no vertex buffer,
// and pulls its vertices from the page. LOD_NODE is defined for the horizon's.
#define BETWEEN out

#ifndef GL_ES
layout(location = 0) in vec3 instance_origin;
#ifdef LOD_NODE
layout(location = 1) in uvec2 instance_words;
#else
layout(location = 1) in uvec4 instance_words;
#endif
#ifdef FADING
layout(location = 2) in float instance_shift;
#endif

// It includes the draw's base vertex.
uint page_vertex() { return uint(vertex_index); }
#else
// OpenGL ES 3.0 has neither a base vertex nor a base instance, so each draw has a record in a texture.
#define HAS_INSTANCE
uniform highp usampler2D draws;
uniform int first_draw;
vec3 instance_origin;
uvec4 instance_words;
float instance_shift;
uint base_vertex;

void load_instance() {
    int draw = first_draw;
#ifdef MULTI_DRAW
    draw += gl_DrawID;
#endif
    ivec2 at = ivec2((draw & 255) * 3, draw >> 8);
    vec4 placing = uintBitsToFloat(texelFetch(draws, at, 0));
    instance_origin = placing.xyz;
    instance_shift = placing.w;
    instance_words = texelFetch(draws, at + ivec2(1, 0), 0);
    base_vertex = texelFetch(draws, at + ivec2(2, 0), 0).x;
}

uint page_vertex() { return uint(vertex_index) + base_vertex; }
#endif

#ifdef LOD_NODE
#define first_vertex instance_words.x
#define lod_level instance_words.y
#else
#define first_light instance_words.x
#define first_stain instance_words.y
#define first_liquid_corner instance_words.z
#define first_vertex instance_words.w
#define first_trim instance_words.w
#endif

#include "dissolve.glsl"
