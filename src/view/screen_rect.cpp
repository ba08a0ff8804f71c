#include "view/screen_rect.hpp"

#include <tuple>

namespace karst {
namespace {

constexpr float near_plane = 1e-4F;

/// For any box, even one that reaches behind the eye.
ScreenRect of_whole_box(const glm::mat3& to_view, glm::vec3 low, glm::vec3 high) {
    std::array<glm::vec3, 8> corners{to_view * low};
    for (int axis = 0; axis < 3; ++axis) {
        for (int i = 0; i < 1 << axis; ++i)
            corners[i + (1 << axis)] = corners[i] + to_view[axis] * (high[axis] - low[axis]);
    }
    ScreenRect rect;
    const auto add = [&](glm::vec2 point) { rect = rect.joined({point, point}); };
    for (int i = 0; i < 8; ++i) {
        const glm::vec3 a = corners[i];
        if (-a.z >= near_plane) {
            add(glm::vec2(a) / -a.z);
            continue;
        }
        for (const int bit : {1, 2, 4}) {
            if (const glm::vec3 b = corners[i ^ bit]; - b.z >= near_plane)
                add(glm::vec2(glm::mix(a, b, (near_plane + a.z) / (a.z - b.z))) / near_plane);
        }
    }
    return rect;
}

}  // namespace

ScreenRect ScreenRect::of_box(const glm::mat3& to_view, glm::vec3 low, glm::vec3 high, int axis) {
    const int across = axis == 0 ? 1 : 0, along = axis == 2 ? 1 : 2;
    const glm::vec3 first = to_view * low, u = to_view[across] * (high[across] - low[across]),
                    v = to_view[along] * (high[along] - low[along]);
    const std::array corners = {first, first + u, first + v, first + u + v};
    // The margin covers rounding, and keeps some of a box that touches the eye in front of it.
    if (low[axis] != high[axis] ||
        std::max({corners[0].z, corners[1].z, corners[2].z, corners[3].z}) > -1)
        return of_whole_box(to_view, low - 0.02F, high + 0.02F);
    ScreenRect rect;
    for (const glm::vec3 corner : corners) {
        const glm::vec2 point = glm::vec2(corner) * (-1 / corner.z);
        rect = rect.joined({point - 1e-3F, point + 1e-3F});
    }
    return rect;
}

void ScreenRects::add(ScreenRect rect) {
    ScreenRect* best = nullptr;
    float least = count_ == rects_.size() ? std::numeric_limits<float>::max() : 0.05F * rect.area();
    for (ScreenRect& other : std::span(rects_).first(count_)) {
        const float waste = other.joined(rect).area() - other.area() - rect.area();
        if (waste <= least) std::tie(best, least) = std::pair(&other, waste);
    }
    if (best == nullptr) best = &(rects_[count_++] = rect);
    *best = best->joined(rect);
}

}  // namespace karst
