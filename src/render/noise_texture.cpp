#include "render/noise_texture.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <random>

namespace karst {
namespace {

constexpr int noise_side = 256;

/// Random numbers from 0 to 1 on a grid that wraps.
class Lattice {
public:
    explicit Lattice(int cells, unsigned seed = 0) : cells_(cells), values_(cells * cells) {
        std::mt19937 random(cells + 1000 * seed);
        for (float& value : values_) value = static_cast<float>(random() >> 8) / (1 << 24);
    }

    [[nodiscard]] float at(glm::ivec2 cell) const {
        return values_[(cell.y & (cells_ - 1)) * cells_ + (cell.x & (cells_ - 1))];
    }
    /// `uv` runs from 0 to 1 across it.
    [[nodiscard]] float value_noise(glm::vec2 uv) const {
        const glm::vec2 p = uv * static_cast<float>(cells_),
                        t = glm::smoothstep(0.F, 1.F, glm::fract(p));
        const glm::ivec2 cell(p);
        return glm::mix(glm::mix(at(cell), at(cell + glm::ivec2(1, 0)), t.x),
                        glm::mix(at(cell + glm::ivec2(0, 1)), at(cell + 1), t.x), t.y);
    }

private:
    int cells_;  ///< A power of 2.
    std::vector<float> values_;
};

/// Bright where the two nearest of some scattered points are equally near.
float caustics_at(glm::vec2 p, const Lattice& across, const Lattice& down) {
    float nearest = 9, second = 9;
    for (int i = 0; i < 9; ++i) {
        const glm::ivec2 cell = glm::ivec2(p) + glm::ivec2(i % 3 - 1, i / 3 - 1);
        const float far = glm::distance(
            p, glm::vec2(cell) + 0.15F + 0.7F * glm::vec2(across.at(cell), down.at(cell)));
        second = std::min(second, std::max(far, nearest));
        nearest = std::min(nearest, far);
    }
    return std::min(std::exp(-11 * (second - nearest)) * (0.25F + 1.3F * nearest * nearest), 1.F);
}

Image halved(const Image& from) {
    Image to(from.width / 2, from.height / 2);
    for (int y = 0; y < to.height; ++y) {
        for (int x = 0; x < to.width; ++x) {
            for (const auto channel : {&Color::r, &Color::g, &Color::b, &Color::a}) {
                int sum = 2;
                for (int i = 0; i < 4; ++i) sum += from.at(2 * x + i % 2, 2 * y + i / 2).*channel;
                to.at(x, y).*channel = static_cast<std::uint8_t>(sum / 4);
            }
        }
    }
    return to;
}

std::vector<std::vector<Image>> bake_noise() {
    const Lattice coarse(16), middling(32), fine(64), green(32, 1), blue(32, 2), across(16, 1),
        down(16, 2);
    const auto byte = [](float part) { return static_cast<std::uint8_t>(std::lround(part * 255)); };
    Image image(noise_side, noise_side);
    for (int y = 0; y < noise_side; ++y) {
        for (int x = 0; x < noise_side; ++x) {
            const glm::vec2 uv = glm::vec2(x, y) / static_cast<float>(noise_side);
            // The octaves are sheared, so that their grids do not line up.
            const float clouds = 0.585F * coarse.value_noise(uv) +
                                 0.28F * middling.value_noise(uv + glm::vec2(0.11F, 0.3F)) +
                                 0.135F * fine.value_noise({uv.x + uv.y, 1 + uv.x - uv.y});
            image.at(x, y) = {byte(clouds), byte(green.value_noise(uv)),
                              byte(blue.value_noise(uv + 0.015F)),
                              byte(caustics_at(uv * 16.F, across, down))};
        }
    }
    std::vector<std::vector<Image>> levels{{std::move(image)}};
    while (levels.back()[0].width > 1) levels.push_back({halved(levels.back()[0])});
    return levels;
}

}  // namespace

const std::vector<std::vector<Image>>& noise_texture() {
    static const std::vector<std::vector<Image>> levels = bake_noise();
    return levels;
}

}  // namespace karst
