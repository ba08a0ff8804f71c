// The extensions of a WebGL context.
#include "render/gl/gl_api.hpp"

#include <emscripten/html5_webgl.h>
#include <webgl/webgl1_ext.h>
#include <webgl/webgl2.h>

namespace karst {

GlFeatures GlFeatures::find() {
    const EMSCRIPTEN_WEBGL_CONTEXT_HANDLE context = emscripten_webgl_get_current_context();
    return {
        .multi_draw = emscripten_webgl_enable_WEBGL_multi_draw(context),
        .clip_control = emscripten_webgl_enable_EXT_clip_control(context),
        .parallel_compile =
            emscripten_webgl_enable_extension(context, "KHR_parallel_shader_compile"),
        .anisotropy = emscripten_webgl_enable_extension(context, "EXT_texture_filter_anisotropic"),
        .float_targets = emscripten_webgl_enable_extension(context, "EXT_color_buffer_float"),
        .timer_queries =
            emscripten_webgl_enable_extension(context, "EXT_disjoint_timer_query_webgl2")};
}

void gl_use_depth_from_zero() { glClipControlEXT(GL_LOWER_LEFT_EXT, GL_ZERO_TO_ONE_EXT); }

void gl_multi_draw(std::span<const GLsizei> counts, const void* const* offsets) {
    glMultiDrawElementsWEBGL(GL_TRIANGLES, counts.data(), GL_UNSIGNED_INT, offsets,
                             static_cast<GLsizei>(counts.size()));
}

void gl_read_buffer(GLenum target, std::span<std::byte> to) {
    emscripten_glGetBufferSubData(target, 0, static_cast<GLsizeiptr>(to.size()), to.data());
}

}  // namespace karst
