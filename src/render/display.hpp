#pragma once
#include "render/renderer.hpp"

namespace karst {

/// Where a game's frames go: a window, a headset or a canvas, with the back end that draws there.
class Display {
public:
    virtual ~Display() = default;

    /// It replaces any earlier one, and has no meshes. `samples` are those of MSAA, at most.
    virtual Renderer& make_renderer(const MaterialTable& materials, std::uint32_t samples,
                                    bool is_standalone) = 0;
    /// With that renderer, into the image that is in hand. It does not wait for the GPU.
    virtual FrameStats draw(const Frame& frame) = 0;
};

}  // namespace karst
