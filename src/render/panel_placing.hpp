#pragma once
#include <imgui.h>

#include <glm/mat3x4.hpp>

#include "view/frame.hpp"

namespace karst {

/// As `Placing` in shaders/panels.vert.
struct PanelPlacing {
    std::array<glm::mat3x4, 2> to_clip;
    glm::vec4 clip;
};

/// Each place where a command of the frame's panels shows: on the picture, or on any of its boards.
[[nodiscard]] std::vector<PanelPlacing> placings_of(const Frame& frame, const ImDrawCmd& command);

}  // namespace karst
