#include "render/gl/gl_framebuffers.hpp"

namespace karst {

GlObject attach_renderbuffer(GLenum attachment, GLenum format, Extent extent, GLsizei samples) {
    GlObject storage(GlKind::renderbuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, storage);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format,
                                     static_cast<GLsizei>(extent.width),
                                     static_cast<GLsizei>(extent.height));
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, storage);
    return storage;
}

GlSceneBuffer::GlSceneBuffer(Extent extent, GLsizei samples)
    : extent_(extent),
      texture_(make_array_texture(GlUnit::scene, GL_SRGB8_ALPHA8,
                                  static_cast<GLsizei>(extent.width),
                                  static_cast<GLsizei>(extent.height), 1)) {
    glBindFramebuffer(GL_FRAMEBUFFER, resolved_);
    glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture_, 0, 0);
    glBindFramebuffer(GL_FRAMEBUFFER, drawn_);
    storage_.push_back(attach_renderbuffer(GL_COLOR_ATTACHMENT0, GL_SRGB8_ALPHA8, extent, samples));
    storage_.push_back(
        attach_renderbuffer(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT32F, extent, samples));
}

void GlSceneBuffer::resolve() const {
    const auto width = static_cast<GLint>(extent_.width),
               height = static_cast<GLint>(extent_.height);
    // A tiled GPU then need not write the samples out to memory.
    constexpr std::array<GLenum, 2> spent = {GL_DEPTH_ATTACHMENT, GL_COLOR_ATTACHMENT0};
    glInvalidateFramebuffer(GL_READ_FRAMEBUFFER, 1, spent.data());
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, resolved_);
    glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glInvalidateFramebuffer(GL_READ_FRAMEBUFFER, 2, spent.data());
    gl_bind(GlUnit::scene, GL_TEXTURE_2D_ARRAY, texture_);
}

GlShadowMap::GlShadowMap(GLsizei side)
    : side_(side),
      texture_(make_array_texture(GlUnit::shadow_maps, GL_DEPTH_COMPONENT16, side, side,
                                  Cascades::radii.size())) {
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_COMPARE_FUNC, GL_GEQUAL);
    for (std::size_t layer = 0; layer < Cascades::radii.size(); ++layer) {
        glBindFramebuffer(GL_FRAMEBUFFER, framebuffers_.emplace_back(GlKind::framebuffer));
        glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, texture_, 0,
                                  static_cast<GLint>(layer));
    }
}

void GlShadowMap::begin(std::size_t cascade) const {
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffers_[cascade]);
    glViewport(0, 0, side_, side_);
    glDepthMask(GL_TRUE);
    glClear(GL_DEPTH_BUFFER_BIT);
}

}  // namespace karst
