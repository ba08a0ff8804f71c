#include "exchange/lattice.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/vec4.hpp>

namespace karst {
namespace {

/// Eight depths, with bit `axis` of the index set for the upper voxel.
using Depths = std::array<float, 8>;

/// The gradient of their trilinear blend, and then its value, at `at` from the middle of them.
glm::vec4 blend_at(const Depths& depths, glm::vec3 at) {
    glm::vec4 sum(0);
    for (int i = 0; i < 8; ++i) {
        const glm::vec3 sign = glm::vec3(i & 1, i >> 1 & 1, i >> 2) * 2.F - 1.F,
                        weight = 0.5F + sign * at;
        sum += depths[i] * glm::vec4(sign.x * weight.y * weight.z, weight.x * sign.y * weight.z,
                                     weight.x * weight.y * sign.z, weight.x * weight.y * weight.z);
    }
    return sum;
}

glm::vec3 mean_crossing(const Depths& depths) {
    glm::vec4 sum(0);
    for (int i = 0; i < 8; ++i) {
        for (int axis = 0; axis < 3; ++axis) {
            const float from = depths[i], to = depths[i | 1 << axis];
            if ((from > 0) == (to > 0)) continue;
            glm::vec4 crossing(i & 1, i >> 1 & 1, i >> 2, 1);
            crossing[axis] = from / (from - to);
            sum += crossing;
        }
    }
    return glm::vec3(sum) / sum.w - 0.5F;
}

}  // namespace

void CornerLattice::fill(const Neighbourhood& around, const VoxelBox& box, float quantum) {
    around_ = &around;
    box_ = box;
    quantum_ = quantum;
    has_rock_ = false;
    is_known_.assign(cells, false);
    ChunkBox{}.grown(1).for_each([&](ChunkPos offset) {
        const Chunk& chunk = around.at(offset);
        for (const Material material : chunk.palette())
            has_rock_ = has_rock_ || around.materials.is_smooth(material);
        voxels_of({}).grown(1).clipped(voxels_of(offset)).for_each([&](VoxelPos p) {
            voxels_[index_of(p)] = chunk.at(index_in_chunk(p));
        });
    });
}

const CornerLattice::Shift& CornerLattice::shift(VoxelPos corner) {
    static constexpr Shift none{};
    if (!has_rock_) return none;
    const int index = index_of(corner);
    if (!is_known_[index]) shifts_[index] = find_shift(corner);
    is_known_[index] = true;
    return shifts_[index];
}

CornerLattice::Shift CornerLattice::find_shift(VoxelPos corner) const {
    const MaterialTable& materials = around_->materials;
    const auto voxel = [&](int i) {
        return corner.moved((i & 1) - 1, (i >> 1 & 1) - 1, (i >> 2) - 1);
    };
    int in_rock = 0;
    for (int i = 0; i < 8; ++i) {
        const Shape shape = materials.shape(voxels_[index_of(voxel(i))]);
        if (shape == Shape::cube) return {};
        in_rock += shape == Shape::smooth ? 1 : 0;
    }
    if (in_rock % 8 == 0) return {};
    Depths depths{};
    for (int i = 0; i < 8; ++i) {
        const VoxelPos p = voxel(i);
        const float size = std::abs(static_cast<float>(
            depth_of(around_->at(chunk_of(p)).density(index_in_chunk(p), materials))));
        depths[i] = materials.is_smooth(voxels_[index_of(p)]) ? size : -size;
    }
    glm::vec3 free;
    for (int axis = 0; axis < 3; ++axis)
        free[axis] = corner[axis] == box_.min[axis] || corner[axis] == box_.max[axis] + 1 ? 0 : 1;

    // The mean of the crossings lies inside a curve, so Newton's steps lead back onto it. They are
    // damped, for where the surface runs along a side of the box.
    glm::vec3 at = mean_crossing(depths) * free, gradient{};
    for (int step = 0; step < 3; ++step) {
        const glm::vec4 blend = blend_at(depths, at);
        gradient = blend;
        const glm::vec3 direction = gradient * free;
        at = glm::clamp(at - direction * (blend.w / (glm::dot(direction, direction) +
                                                     0.05F * glm::dot(gradient, gradient) + 1e-4F)),
                        -max_shift, max_shift);
    }
    const float length = glm::length(gradient);
    return {glm::round(at / quantum_) * quantum_ + 0.F,
            length > 1e-4F ? 0.F - gradient / length : glm::vec3(0, 1, 0)};
}

}  // namespace karst
