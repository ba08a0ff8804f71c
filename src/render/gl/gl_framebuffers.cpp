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

GlSceneBuffer::GlSceneBuffer(Extent extent, GLsizei samples, bool is_hdr) : extent_(extent) {
    const GLenum format = is_hdr ? GL_RGBA16F : GL_SRGB8_ALPHA8;
    for (std::size_t i = 0; i < post_image::count; ++i) {
        if (!is_hdr && i != post_image::scene) continue;
        const glm::ivec2 size(post_image::size_of(i, {extent.width, extent.height}));
        const GlUnit unit = i == post_image::opaque ? GlUnit::opaque_image : GlUnit::first_image;
        const PostImage& image =
            images_.emplace(i, PostImage{make_array_texture(unit, format, size.x, size.y, 1)})
                .first->second;
        glBindFramebuffer(GL_FRAMEBUFFER, image.framebuffer);
        glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, image.texture, 0, 0);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, drawn_);
    storage_.push_back(attach_renderbuffer(GL_COLOR_ATTACHMENT0, format, extent, samples));
    storage_.push_back(
        attach_renderbuffer(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT32F, extent, samples));
}

void GlSceneBuffer::resolve(std::size_t image) const {
    const auto width = static_cast<GLint>(extent_.width),
               height = static_cast<GLint>(extent_.height);
    // A tiled GPU then need not write the samples out to memory.
    constexpr std::array<GLenum, 2> spent = {GL_DEPTH_ATTACHMENT, GL_COLOR_ATTACHMENT0};
    const bool is_last = image == post_image::scene;
    if (is_last) glInvalidateFramebuffer(GL_READ_FRAMEBUFFER, 1, spent.data());
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, images_.at(image).framebuffer);
    glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    is_last ? glInvalidateFramebuffer(GL_READ_FRAMEBUFFER, 2, spent.data())
            : glBindFramebuffer(GL_FRAMEBUFFER, drawn_);
}

void GlSceneBuffer::begin_filter(std::size_t image) const {
    const glm::ivec2 size(post_image::size_of(image, {extent_.width, extent_.height}));
    glBindFramebuffer(GL_FRAMEBUFFER, images_.at(image).framebuffer);
    glViewport(0, 0, size.x, size.y);
    bind_inputs(step_for(image).inputs);
}

void GlSceneBuffer::bind_inputs(FilterInputs inputs) const {
    auto unit = static_cast<int>(GlUnit::first_image);
    for (const std::size_t image : inputs)
        gl_bind(static_cast<GlUnit>(unit++), GL_TEXTURE_2D_ARRAY, images_.at(image).texture);
}

GlShadowMap::GlShadowMap(GLsizei side, GLsizei layers)
    : side_(side),
      texture_(make_array_texture(GlUnit::shadow_maps, GL_DEPTH_COMPONENT16, side, side, layers)) {
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_COMPARE_FUNC, GL_GEQUAL);
    for (GLint layer = 0; layer < layers; ++layer) {
        glBindFramebuffer(GL_FRAMEBUFFER, framebuffers_.emplace_back(GlKind::framebuffer));
        glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, texture_, 0, layer);
    }
}

void GlShadowMap::begin(std::size_t cascade) const {
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffers_[cascade]);
    glViewport(0, 0, side_, side_);
    glDepthMask(GL_TRUE);
    glClear(GL_DEPTH_BUFFER_BIT);
}

}  // namespace karst
