#pragma once
#include <functional>

#include "core/image.hpp"
#include "view/camera.hpp"
#include "view/flight_path.hpp"

namespace karst {

/// An equirectangular picture of all that is round the eye, with the viewpoint's yaw in the middle.
/// `draw` makes each face of a cube, as a square of so many pixels a side.
[[nodiscard]] Image draw_panorama(
    const Viewpoint& from, int width, int height,
    const std::function<Image(const Camera&, std::uint32_t side)>& draw);

}  // namespace karst
