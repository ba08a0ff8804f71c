#include "landform/lattice_warp.hpp"

#include <cmath>
#include <glm/geometric.hpp>

#include "voxel/random.hpp"

namespace karst {

double line_noise(std::uint64_t seed, double at) {
    const double cell = std::floor(at), t = at - cell;
    const std::uint64_t first = seed + static_cast<std::uint64_t>(static_cast<std::int64_t>(cell));
    const double low = Random(first).real(-1, 1), high = Random(first + 1).real(-1, 1);
    return low + (high - low) * (t * t * (3 - 2 * t));
}

glm::dvec2 LatticeWarp::Shear::shift(glm::dvec2 point) const {
    return along * line_noise(seed, glm::dot(point, across) + phase);
}

LatticeWarp::LatticeWarp(std::uint64_t seed, double cell) {
    Random random(seed);
    glm::dvec2 direction = glm::normalize(glm::dvec2{random.real(0.1, 1), random.real(-1, 1)});
    double length = cell / 20;
    for (Shear& shear : shears_) {
        constexpr double steepness = 0.34;
        shear = {direction * (steepness * length), glm::dvec2(-direction.y, direction.x) / length,
                 random.real(), random.next()};
        // It turns by 67°, so that no two shears lie alike.
        direction = {(5 * direction.x - 12 * direction.y) / 13,
                     (12 * direction.x + 5 * direction.y) / 13};
        length *= 1.3;
    }
}

glm::dvec2 LatticeWarp::to_world(glm::dvec2 point) const {
    for (const Shear& shear : shears_) point += shear.shift(point);
    return point;
}

glm::dvec2 LatticeWarp::to_lattice(glm::dvec2 point) const {
    for (std::size_t i = shears_.size(); i-- > 0;) point -= shears_[i].shift(point);
    return point;
}

}  // namespace karst
