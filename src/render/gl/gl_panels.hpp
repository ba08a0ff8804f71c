#pragma once
#include "render/gl/gl_pipeline.hpp"
#include "view/frame.hpp"

namespace karst {

/// Draws Dear ImGui's output, from one texture that holds fonts and icons.
class GlPanels {
public:
    explicit GlPanels(const Image& atlas);

    /// The frame must have panels. Returns how many draw calls it made.
    int draw(const Frame& frame, GlPipeline& pipeline) const;

private:
    GlObject atlas_, vertex_array_{GlKind::vertex_array};
    GlObject vertices_{GlKind::buffer}, indices_{GlKind::buffer}, placing_{GlKind::buffer};
};

}  // namespace karst
