// All that differs between Vulkan's GLSL 4.50 and GLSL ES 3.00, but for storage buffers and instances,
// which are in bindings.glsl and instance.glsl. Every shader starts with it, and keeps to what both
// have: ES converts no number by itself. VERTEX is defined in a vertex shader.
#ifndef GL_ES
#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_multiview : require
#define VARYING(n) layout(location = n)
#define TEXTURE(n) layout(set = 0, binding = n)
#define UNIFORMS(n) layout(set = 0, binding = n)
#define PUSHED layout(push_constant)
#define DONT_UNROLL [[dont_unroll]]
#define view_index gl_ViewIndex
#define vertex_index gl_VertexIndex
precision highp float;
precision highp int;
#else
#ifdef MULTIVIEW
#extension GL_OVR_multiview2 : require
#endif
#if defined(MULTI_DRAW) && defined(VERTEX)
#extension GL_ANGLE_multi_draw : require
#endif
#if defined(MULTIVIEW) && defined(VERTEX)
layout(num_views = 2) in;
#endif
precision highp float;
precision highp int;
precision mediump sampler2DArray;
precision highp sampler2DArrayShadow;

// The back end binds these by name.
#define VARYING(n)
#define TEXTURE(n)
#define UNIFORMS(n) layout(std140)
#define PUSHED layout(std140)
#define DONT_UNROLL
#define vertex_index gl_VertexID

// As GlPassUniforms.
layout(std140) uniform Pass {
    vec4 from_vulkan_clip;  // What multiplies y; what multiplies z and w to make z; whether to encode sRGB.
    ivec4 view;
} pass;
#ifdef MULTIVIEW
#define view_index int(gl_ViewID_OVR)
#else
#define view_index pass.view.x
#endif

#define unpackUnorm4x8 unsigned_bytes
#define unpackSnorm4x8 signed_bytes
vec4 unsigned_bytes(uint word) { return vec4(uvec4(word) >> uvec4(0, 8, 16, 24) & 255u) / 255.0; }
vec4 signed_bytes(uint word) { return vec4(ivec4(int(word)) << ivec4(24, 16, 8, 0) >> 24) / 127.0; }

// That is put off until the end, since it would spoil the neighbours' derivatives.
bool is_discarded = false;

// The real one is in es_main.glsl.
#define main shader_main
#endif

#if !defined(VERTEX) && !defined(CASTING)
layout(location = 0) out vec4 pixel;
#endif
