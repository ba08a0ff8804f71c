#include "texture/tiling_noise.hpp"

#include <algorithm>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "voxel/random.hpp"

namespace karst {

using glm::vec2;

float random_at(int x, int y, int salt, int cells) {
    const auto wrap = [&](int v) { return static_cast<std::uint64_t>((v + 4 * cells) % cells); };
    return static_cast<float>(Random(derive_seed(salt, wrap(x) << 8 | wrap(y))).real(-1, 1));
}

float patches(vec2 p, int cells, int salt) {
    p *= static_cast<float>(cells);
    const glm::ivec2 cell(glm::floor(p));
    const vec2 t = glm::smoothstep(0.F, 1.F, glm::fract(p));
    const auto row = [&](int dy) {
        return glm::mix(random_at(cell.x, cell.y + dy, salt, cells),
                        random_at(cell.x + 1, cell.y + dy, salt, cells), t.x);
    };
    return glm::mix(row(0), row(1), t.y);
}

Pebble pebble_at(vec2 p, int cells, int salt) {
    const glm::ivec2 cell(glm::floor(p * static_cast<float>(cells)));
    Pebble nearest;
    float second = 99;
    for (int j = cell.y - 1; j <= cell.y + 1; ++j) {
        for (int i = cell.x - 1; i <= cell.x + 1; ++i) {
            const vec2 jitter(random_at(i, j, salt, cells), random_at(i, j, salt + 1, cells));
            const vec2 offset = p - (vec2(i, j) + 0.5F + 0.4F * jitter) / static_cast<float>(cells);
            second =
                std::min(second, std::max(glm::length(offset), glm::length(nearest.from_centre)));
            if (glm::length(offset) < glm::length(nearest.from_centre))
                nearest = {offset, 0, random_at(i, j, salt + 2, cells)};
        }
    }
    nearest.to_border = second - glm::length(nearest.from_centre);
    return nearest;
}

}  // namespace karst
