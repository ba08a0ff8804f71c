#include "view/cascades.hpp"

#include <algorithm>
#include <glm/matrix.hpp>

namespace karst {
namespace {

/// Radians that the light may turn, and frames that new meshes may wait.
constexpr std::array<double, 4> allowed_turn = {0.0002, 0.0006, 0.001, 0.003};
constexpr std::array<int, 4> patience = {0, 6, 30, 120};
constexpr double allowed_drift = 0.08;  ///< Of the radius.

}  // namespace

glm::dmat4 SunView::projection() const {
    glm::dmat4 lens(1);
    lens[0][0] = 1 / radius;
    lens[1][1] = -1 / radius;
    lens[2][2] = 1 / (ahead() + behind());
    lens[3][2] = behind() / (ahead() + behind());
    return lens * glm::dmat4(glm::transpose(axes));
}

bool SunView::may_see(Vec3 low, Vec3 high) const {
    const Vec3 middle = (low + high) / 2.0 - centre, half = (high - low) / 2.0;
    for (int axis = 0; axis < 3; ++axis) {
        const double along = glm::dot(middle, axes[axis]),
                     extent = glm::dot(half, glm::abs(axes[axis]));
        if (along - extent > (axis == 2 ? ahead() : radius) || along + extent < -radius)
            return false;
    }
    return true;
}

void Cascades::note(std::span<const MeshChange> changes) {
    for (const MeshChange& change : changes) {
        const LodNode lod_node{change.level, change.pos};
        for (std::size_t i = 0; i < views_.size(); ++i)
            is_stale_[i] =
                is_stale_[i] ||
                views_[i].may_see(lod_node.corner(), lod_node.corner() + 1.0 * lod_node.side());
    }
}

void Cascades::move(std::size_t index, Vec3 eye, Vec3 towards_light) {
    SunView& view = views_[index];
    if (view.radius == 0 || glm::distance(eye, view.centre) > view.radius)
        view.centre = glm::floor(eye);
    view.radius = radii[index];
    // The sun keeps to a plane through the x axis, and never comes near this direction.
    const Vec3 right = glm::normalize(glm::cross(Vec3(0, 0.6, -0.8), towards_light));
    view.axes = {right, glm::cross(towards_light, right), towards_light};
    const double texel = 2 * view.radius / side_;
    view.centre += view.axes * (glm::round((eye - view.centre) * view.axes / texel) * texel);
    is_stale_[index] = false;
    waited_[index] = 0;
}

std::vector<std::size_t> Cascades::advance(Vec3 eye, Vec3 towards_light, std::size_t count,
                                           bool all) {
    std::vector<std::size_t> chosen, due;
    for (std::size_t i = 0; i < count; ++i) {
        const SunView& view = views_[i];
        const double drift = glm::distance(eye, view.centre) / radii[i],
                     turn = glm::distance(view.axes[2], towards_light);
        const bool is_off = drift > allowed_drift || turn > allowed_turn[i];
        if (!is_off && !is_stale_[i] && view.radius > 0) continue;
        if (all || view.radius == 0 || drift > 1 || turn > 0.1) {
            chosen.push_back(i);
        } else if (++waited_[i] > patience[i] || is_off) {
            due.push_back(i);
        }
    }
    if (chosen.empty() && !due.empty())
        chosen = {std::ranges::max(due, {}, [&](std::size_t i) {
            return waited_[i] / (1.0 + 2.0 * static_cast<double>(i));
        })};
    for (const std::size_t i : chosen) move(i, eye, towards_light);
    return chosen;
}

}  // namespace karst
