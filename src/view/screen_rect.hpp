// Rectangles of the picture, for the search through portals.
#pragma once
#include <algorithm>
#include <array>
#include <glm/common.hpp>
#include <glm/mat3x3.hpp>
#include <limits>
#include <span>

namespace karst {

/// In tangents of the angles from the camera's axis.
struct ScreenRect {
    glm::vec2 low{std::numeric_limits<float>::max()}, high{std::numeric_limits<float>::lowest()};

    /// Holds the picture of a box, given from the eye in the world's axes. It is flat across
    /// `axis`, or nearly.
    static ScreenRect of_box(const glm::mat3& to_view, glm::vec3 low, glm::vec3 high, int axis);

    [[nodiscard]] bool empty() const { return low.x > high.x || low.y > high.y; }
    [[nodiscard]] float area() const { return (high.x - low.x) * (high.y - low.y); }
    [[nodiscard]] ScreenRect clipped(ScreenRect other) const {
        return {glm::max(low, other.low), glm::min(high, other.high)};
    }
    [[nodiscard]] ScreenRect joined(ScreenRect other) const {
        return {glm::min(low, other.low), glm::max(high, other.high)};
    }
};

/// A few rectangles that hold all those added.
class ScreenRects {
public:
    /// Joins it to one that it nearly fills out, or to the best there is once there are enough.
    void add(ScreenRect rect);
    void clear() { count_ = 0; }
    [[nodiscard]] std::span<const ScreenRect> all() const { return {rects_.data(), count_}; }

private:
    std::array<ScreenRect, 4> rects_;
    std::size_t count_ = 0;
};

}  // namespace karst
