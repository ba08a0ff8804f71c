#include "render/occlusion.hpp"

#include <algorithm>
#include <glm/common.hpp>
#include <glm/matrix.hpp>
#include <limits>

namespace karst {
namespace {

/// Part of the picture, in tangents of the angles from the camera's axis.
struct Window {
    glm::vec2 low{std::numeric_limits<float>::max()}, high{std::numeric_limits<float>::lowest()};

    [[nodiscard]] bool empty() const { return low.x > high.x || low.y > high.y; }
    [[nodiscard]] float area() const { return (high.x - low.x) * (high.y - low.y); }
    [[nodiscard]] Window clipped(Window other) const {
        return {glm::max(low, other.low), glm::min(high, other.high)};
    }
    [[nodiscard]] Window joined(Window other) const {
        return {glm::min(low, other.low), glm::max(high, other.high)};
    }
};

/// A space that may be seen through a window.
struct Sight {
    ChunkPos pos;
    std::uint8_t space;
    Window window;

    [[nodiscard]] auto key() const { return std::tie(pos.x, pos.y, pos.z, space); }
};

constexpr std::size_t max_windows = 6;  ///< For one space.

/// Joins the window to one that it nearly fills out, or to the best there is once there are enough.
void add_window(std::vector<Window>& windows, Window window) {
    const auto waste = [&](Window other) {
        return other.joined(window).area() - other.area() - window.area();
    };
    const auto best = std::ranges::min_element(windows, {}, waste);
    if (best != windows.end() &&
        (waste(*best) <= 0.1F * window.area() || windows.size() == max_windows)) {
        *best = best->joined(window);
    } else {
        windows.push_back(window);
    }
}

}  // namespace

class PortalSearch {
public:
    PortalSearch(const Occlusion& occlusion, const Camera& camera, double reach, ChunkSet& visible)
        : known_(occlusion.known_),
          any_rock_(occlusion.with_rock_ > 0),
          camera_(camera),
          to_view_(glm::transpose(camera.axes)),
          home_(chunk_of(voxel_at(camera.eye))),
          reach_(reach),
          visible_(visible) {}

    /// A line of sight only ever leads away from the eye's chunk on each axis, so each round of
    /// steps needs only the one before.
    bool run() {
        visible_.insert(home_);
        if (const auto space = portals_of(home_).space_at(index_in_chunk(voxel_at(camera_.eye))))
            next_.push_back(
                {home_,
                 *space,
                 {glm::vec2(camera_.left, camera_.bottom), glm::vec2(camera_.right, camera_.top)}});
        std::size_t spaces = 0;
        for (std::vector<Sight> round; !next_.empty(); round.clear()) {
            round.swap(next_);
            std::ranges::sort(round, {}, &Sight::key);
            for (auto sight = round.begin(); sight != round.end();) {
                const Sight& first = *sight;
                windows_.clear();
                for (; sight != round.end() && sight->key() == first.key(); ++sight)
                    add_window(windows_, sight->window);
                if (++spaces > Occlusion::max_spaces) return false;
                for (int side = 0; side < 6; ++side) look_out(first, side);
            }
        }
        return true;
    }

private:
    [[nodiscard]] const Portals& portals_of(ChunkPos pos) const {
        const auto found = known_.find(pos);
        return found != known_.end() && found->second.portals ? *found->second.portals
                                                              : Portals::wide_open();
    }

    /// Holds the picture of a box, given from the eye.
    [[nodiscard]] Window window_of(glm::vec3 low, glm::vec3 high) const {
        // The margin covers rounding and grown quads, and keeps what touches the eye in front of
        // it.
        const float margin = 0.02F + 0.002F * glm::length(low);
        constexpr float near = 1e-4F;
        low -= margin;
        high += margin;
        std::array<glm::vec3, 8> corners{to_view_ * low};
        for (int axis = 0; axis < 3; ++axis) {
            for (int i = 0; i < 1 << axis; ++i)
                corners[i + (1 << axis)] = corners[i] + to_view_[axis] * (high[axis] - low[axis]);
        }
        Window window;
        const auto add = [&](glm::vec2 point) { window = window.joined({point, point}); };
        for (int i = 0; i < 8; ++i) {
            const glm::vec3 a = corners[i];
            if (-a.z >= near) {
                add(glm::vec2(a) / -a.z);
                continue;
            }
            for (const int bit : {1, 2, 4}) {
                if (const glm::vec3 b = corners[i ^ bit]; - b.z >= near)
                    add(glm::vec2(glm::mix(a, b, (near + a.z) / (a.z - b.z))) / near);
            }
        }
        return window;
    }

    /// Through the part of a chunk's side from `min` to `max`, calls `visit` with each window.
    template <class Visit>
    void look_through(ChunkPos pos, int side, glm::vec3 min, glm::vec3 max, float depth,
                      Visit visit) const {
        const int axis = side / 2;
        max += 1;
        min[axis] = static_cast<float>(side % 2 * chunk_edge);
        max[axis] = min[axis] + depth;
        const glm::vec3 origin = corner_of(origin_of(pos)) - camera_.eye;
        const Window opening = window_of(origin + min, origin + max);
        for (const Window& window : windows_) {
            if (const Window both = window.clipped(opening); !both.empty()) visit(both);
        }
    }

    void look_out(const Sight& from, int side) {
        const int axis = side / 2, sign = side % 2 * 2 - 1;
        const ChunkPos beyond = from.pos.along(axis, sign);
        const Vec3 low = corner_of(origin_of(beyond)) - camera_.eye;
        const bool leads_on =
            (from.pos[axis] - home_[axis]) * sign >= 0 &&
            glm::length(glm::max(glm::max(low, -low - (chunk_edge + 0.5)), 0.0)) <= reach_;
        const bool may_hide_rock = any_rock_ && sign < 0;
        if (!leads_on && !may_hide_rock) return;
        const auto vector = [](const std::array<std::uint8_t, 3>& p) {
            return glm::vec3(p[0], p[1], p[2]);
        };
        for (const Portals::Portal& portal : portals_of(from.pos).on_side(side)) {
            if (portal.space != from.space) continue;
            const glm::vec3 min = vector(portal.min), max = vector(portal.max);
            if (may_hide_rock) find_rock_behind(from.pos, side, min, max);
            if (!leads_on) continue;
            bool seen = false;
            look_through(from.pos, side, min, max, 0, [&](Window) { seen = true; });
            if (!seen) continue;
            visible_.insert(beyond);
            for (const Portals::Portal& other : portals_of(beyond).on_side(side ^ 1)) {
                glm::vec3 both_min = glm::max(min, vector(other.min)),
                          both_max = glm::min(max, vector(other.max));
                both_min[axis] = both_max[axis];
                if (glm::any(glm::greaterThan(both_min, both_max))) continue;
                look_through(from.pos, side, both_min, both_max, 0, [&](Window window) {
                    next_.push_back({beyond, other.space, window});
                });
            }
        }
    }

    /// Smooth rock in the first half voxel of a chunk belongs to the meshes of the chunks before
    /// it.
    void find_rock_behind(ChunkPos pos, int side, glm::vec3 min, glm::vec3 max) {
        const auto back = [&](int axis) { return min[axis] == 0 ? -1 : 0; };
        ChunkBox before{pos.moved(back(0), back(1), back(2)), pos};
        --before.max[side / 2];
        before.for_each([&](ChunkPos other) {
            if (const auto found = known_.find(other);
                found == known_.end() || !found->second.has_rock || visible_.contains(other))
                return;
            glm::vec3 slab = max;
            for (int axis = 0; axis < 3; ++axis)
                slab[axis] = other[axis] < pos[axis] ? 0 : max[axis];
            look_through(pos, side, min, slab, 0.5, [&](Window) { visible_.insert(other); });
        });
    }

    const decltype(Occlusion::known_)& known_;
    bool any_rock_;
    const Camera& camera_;
    glm::mat3 to_view_;
    ChunkPos home_;
    double reach_;
    ChunkSet& visible_;
    std::vector<Sight> next_;
    std::vector<Window> windows_;  ///< Of the space in hand.
};

void Occlusion::set(ChunkPos pos, std::shared_ptr<const Portals> portals, bool has_rock) {
    if (const auto old = known_.extract(pos)) with_rock_ -= old.mapped().has_rock ? 1 : 0;
    with_rock_ += has_rock ? 1 : 0;
    if (portals || has_rock) known_[pos] = {std::move(portals), has_rock};
}

bool Occlusion::find_visible(const Camera& camera, double reach, ChunkSet& visible) const {
    return PortalSearch(*this, camera, reach, visible).run();
}

}  // namespace karst
