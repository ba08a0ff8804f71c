// Noise for textures. It repeats with each unit of `p`, and has `cells` features across.
#pragma once
#include <glm/vec2.hpp>

namespace karst {

/// -1 to 1, for a cell.
[[nodiscard]] float random_at(int x, int y, int salt, int cells);

/// -1 to 1, in soft patches.
[[nodiscard]] float patches(glm::vec2 p, int cells, int salt);

/// The nearest of some scattered points.
struct Pebble {
    glm::vec2 from_centre{};
    float to_border = 0;  ///< How much further the next nearest is.
    float tone = 0;       ///< -1 to 1.
};

[[nodiscard]] Pebble pebble_at(glm::vec2 p, int cells, int salt);

}  // namespace karst
