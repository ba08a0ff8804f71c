// The framebuffers that the back end draws into before a frame reaches its target.
#pragma once
#include "render/gl/gl_api.hpp"
#include "render/renderer.hpp"

namespace karst {

/// Storage of that size for the framebuffer that is bound. 0 samples is no MSAA.
[[nodiscard]] GlObject attach_renderbuffer(GLenum attachment, GLenum format, Extent extent,
                                           GLsizei samples = 0);

/// One view of the scene, in sRGB with floating-point depth.
class GlSceneBuffer {
public:
    GlSceneBuffer(Extent extent, GLsizei samples);

    [[nodiscard]] Extent extent() const { return extent_; }
    [[nodiscard]] GLuint framebuffer() const { return drawn_; }
    /// Leaves the colours in GlUnit::scene, and lets the rest go.
    void resolve() const;

private:
    Extent extent_;
    GlObject drawn_{GlKind::framebuffer}, resolved_{GlKind::framebuffer}, texture_;
    std::vector<GlObject> storage_;
};

/// The sun's shadow maps, a layer for each cascade, which stay in GlUnit::shadow_maps.
class GlShadowMap {
public:
    explicit GlShadowMap(GLsizei side);

    /// Binds that layer's framebuffer, and clears it.
    void begin(std::size_t cascade) const;

private:
    GLsizei side_;
    GlObject texture_;
    std::vector<GlObject> framebuffers_;
};

}  // namespace karst
