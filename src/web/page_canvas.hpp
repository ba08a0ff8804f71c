#pragma once
#include "render/display.hpp"
#include "render/gl/gl_renderer.hpp"

namespace karst {

/// The page's WebGL context, with whichever framebuffer it wants the next frame in.
struct PageCanvas final : Display {
    Renderer& make_renderer(const MaterialTable& materials, std::uint32_t samples,
                            bool is_standalone) override {
        return renderer.emplace(materials, GlOptions{.samples = samples,
                                                     .shadow_side = is_standalone ? 1024U : 2048U,
                                                     .is_standalone = is_standalone});
    }
    FrameStats draw(const Frame& frame) override { return renderer.value().draw(frame, target); }

    std::optional<GlRenderer> renderer;  ///< Unset while the context is lost.
    GlTarget target;
};

}  // namespace karst
