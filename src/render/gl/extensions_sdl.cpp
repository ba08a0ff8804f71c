// The extensions of a native context.
#include <cstring>

#include "core/error.hpp"
#include "render/gl/gl_api.hpp"

namespace karst {

GlFeatures GlFeatures::find() {
    // OpenGL ES's own multi-draw does not tell a shader which draw it is in. In software,
    // anisotropic filtering costs more than all the rest of a frame.
    return {.clip_control = epoxy_has_gl_extension("GL_EXT_clip_control"),
            .parallel_compile = epoxy_has_gl_extension("GL_KHR_parallel_shader_compile"),
            .anisotropy = epoxy_has_gl_extension("GL_EXT_texture_filter_anisotropic") &&
                          !gl_device_name().starts_with("llvmpipe"),
            .float_targets = epoxy_has_gl_extension("GL_EXT_color_buffer_float"),
            .timer_queries = epoxy_has_gl_extension("GL_EXT_disjoint_timer_query")};
}

void gl_use_depth_from_zero() { glClipControlEXT(GL_LOWER_LEFT, GL_ZERO_TO_ONE); }

void gl_multi_draw(std::span<const GLsizei> counts, const void* const* offsets) {
    glMultiDrawElementsEXT(GL_TRIANGLES, counts.data(), GL_UNSIGNED_INT, offsets,
                           static_cast<GLsizei>(counts.size()));
}

void gl_read_buffer(GLenum target, std::span<std::byte> to) {
    const void* mapped =
        glMapBufferRange(target, 0, static_cast<GLsizeiptr>(to.size()), GL_MAP_READ_BIT);
    if (mapped == nullptr)
        throw Error({}, "the GPU could not hand a picture over", "ask for a smaller one");
    std::memcpy(to.data(), mapped, to.size());
    glUnmapBuffer(target);
}

}  // namespace karst
