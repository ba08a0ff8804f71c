#pragma once
#include "core/image.hpp"

namespace karst {

/// The noise that the shaders fetch, as one layer at each mip level.
/// It tiles, and is linear. Red has clouds with 16 features a side, green and blue have
/// value noise with 32, and alpha has caustics with 16.
[[nodiscard]] const std::vector<std::vector<Image>>& noise_texture();

}  // namespace karst
