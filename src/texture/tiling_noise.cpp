#include "texture/tiling_noise.hpp"

#include <algorithm>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "voxel/random.hpp"

namespace karst {

using glm::vec2;

namespace {

glm::ivec2 wrapped(glm::ivec2 cell, int cells) { return (cell + 4 * cells) % cells; }
int after(int wrapped_cell, int cells) { return wrapped_cell + 1 == cells ? 0 : wrapped_cell + 1; }

/// Of a cell that is wrapped already.
float value_of(int x, int y, int salt) {
    return static_cast<float>(Random(derive_seed(salt, x << 8 | y)).real(-1, 1));
}

}  // namespace

float random_at(int x, int y, int salt, int cells) {
    const glm::ivec2 cell = wrapped({x, y}, cells);
    return value_of(cell.x, cell.y, salt);
}

float patches(vec2 p, int cells, int salt) {
    p *= static_cast<float>(cells);
    const vec2 whole = glm::floor(p), t = glm::smoothstep(0.F, 1.F, p - whole);
    const glm::ivec2 cell = wrapped(whole, cells);
    const auto row = [&](int y) {
        return glm::mix(value_of(cell.x, y, salt), value_of(after(cell.x, cells), y, salt), t.x);
    };
    return glm::mix(row(cell.y), row(after(cell.y, cells)), t.y);
}

Pebble pebble_at(vec2 p, int cells, int salt) {
    p *= static_cast<float>(cells);
    const vec2 whole = glm::floor(p), within = p - whole;
    const glm::ivec2 first = wrapped(whole - 1.F, cells);
    vec2 nearest(0);
    glm::ivec2 owner(0);
    float least = 99, second = 99;  // Squared, in cells.
    for (int j = -1, y = first.y; j <= 1; ++j, y = after(y, cells)) {
        for (int i = -1, x = first.x; i <= 1; ++i, x = after(x, cells)) {
            const vec2 jitter(value_of(x, y, salt), value_of(x, y, salt + 1));
            const vec2 offset = within - (vec2(i, j) + 0.5F + 0.4F * jitter);
            const float squared = glm::dot(offset, offset);
            second = std::min(second, std::max(squared, least));
            if (squared >= least) continue;
            least = squared;
            nearest = offset;
            owner = {x, y};
        }
    }
    return {nearest / static_cast<float>(cells),
            (std::sqrt(second) - std::sqrt(least)) / static_cast<float>(cells),
            value_of(owner.x, owner.y, salt + 2)};
}

}  // namespace karst
