#include "landform/lattice_warp.hpp"

#include <cmath>
#include <glm/geometric.hpp>

#include "voxel/random.hpp"

namespace karst {

double line_noise(std::uint64_t seed, double at) {
    // As std::floor, which is a call where the compiler may not assume SSE4.
    auto cell = static_cast<std::int64_t>(at);
    cell -= static_cast<double>(cell) > at ? 1 : 0;
    const double t = at - static_cast<double>(cell);
    const std::uint64_t first = seed + static_cast<std::uint64_t>(cell);
    const double low = Random(first).real(-1, 1), high = Random(first + 1).real(-1, 1);
    return low + (high - low) * (t * t * (3 - 2 * t));
}

glm::dvec2 LatticeWarp::Shear::shift(glm::dvec2 point) const {
    return along * line_noise(seed, glm::dot(point, across) + phase);
}

LatticeWarp::LatticeWarp(std::uint64_t seed, double cell) {
    Random random(seed);
    glm::dvec2 direction = glm::normalize(glm::dvec2{random.real(0.1, 1), random.real(-1, 1)});
    double length = cell / 14;
    for (Shear& shear : shears_) {
        constexpr double steepness = 0.34;
        shear = {direction * (steepness * length), glm::dvec2(-direction.y, direction.x) / length,
                 random.real(), random.next()};
        // It turns by 67°, so that no two shears lie alike.
        direction = {(5 * direction.x - 12 * direction.y) / 13,
                     (12 * direction.x + 5 * direction.y) / 13};
        length *= 1.26;
    }
}

void LatticeWarp::to_world(std::span<glm::dvec2> points) const {
    for (const Shear& shear : shears_) {
        for (glm::dvec2& point : points) point += shear.shift(point);
    }
}

void LatticeWarp::to_lattice(std::span<glm::dvec2> points) const {
    for (std::size_t i = shears_.size(); i-- > 0;) {
        for (glm::dvec2& point : points) point -= shears_[i].shift(point);
    }
}

}  // namespace karst
