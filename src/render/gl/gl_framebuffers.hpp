// The framebuffers that the back end draws into before a frame reaches its target.
#pragma once
#include "render/gl/gl_api.hpp"
#include "render/renderer.hpp"

namespace karst {

/// Storage of that size for the framebuffer that is bound. 0 samples is no MSAA.
[[nodiscard]] GlObject attach_renderbuffer(GLenum attachment, GLenum format, Extent extent,
                                           GLsizei samples = 0);

/// One view of the scene, with floating-point depth. With HDR it has all of post_image, and else
/// only the scene, in sRGB.
class GlSceneBuffer {
public:
    GlSceneBuffer(Extent extent, GLsizei samples, bool is_hdr);

    [[nodiscard]] Extent extent() const { return extent_; }
    [[nodiscard]] GLuint framebuffer() const { return drawn_; }
    /// Copies the picture so far into one of the first two images. The scene can be drawn on after
    /// the first, which stays in GlUnit::opaque_image, and is let go after the second.
    void resolve(std::size_t image) const;
    /// Makes one of the others the target, with its viewport and its inputs.
    void begin_filter(std::size_t image) const;
    void bind_inputs(FilterInputs inputs) const;

private:
    struct PostImage {
        GlObject texture, framebuffer{GlKind::framebuffer};
    };

    Extent extent_;
    GlObject drawn_{GlKind::framebuffer};
    std::vector<GlObject> storage_;
    std::map<std::size_t, PostImage> images_;
};

/// The shadow maps, which stay in GlUnit::shadow_maps.
class GlShadowMap {
public:
    GlShadowMap(GLsizei side, GLsizei layers);

    /// Binds that layer's framebuffer, and clears it.
    void begin(std::size_t cascade) const;

private:
    GLsizei side_;
    GlObject texture_;
    std::vector<GlObject> framebuffers_;
};

}  // namespace karst
