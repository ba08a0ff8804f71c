#include "view/portal_culler.hpp"

#include <glm/matrix.hpp>
#include <utility>

#include "view/screen_rect.hpp"

namespace karst {

class PortalSearch {
public:
    PortalSearch(PortalCuller& occlusion, const Camera& camera, double reach)
        : occlusion_(occlusion),
          camera_(camera),
          to_view_(glm::transpose(camera.axes)),
          home_(chunk_of(voxel_at(camera.eye))),
          reach_(static_cast<float>(reach)),
          radius_(static_cast<int>(reach) / chunk_edge + 2),
          indices_(2 * static_cast<std::size_t>(2 * radius_ + 1) * (2 * radius_ + 1)) {}

    /// A line of sight only ever leads away from the eye's chunk on each axis, so each round of
    /// steps needs only the one before.
    bool run() {
        Stop& first = stop_at(home_);
        see(first);
        if (const auto space = first.portals->space_at(index_in_chunk(voxel_at(camera_.eye))))
            add_sight(
                first, *space,
                {glm::vec2(camera_.left, camera_.bottom), glm::vec2(camera_.right, camera_.top)});
        for (std::size_t next = 0; next < stops_.size(); ++next) {
            if (next > PortalCuller::max_chunks) return false;
            if (next == round_start_) round_start_ = stops_.size();
            look_round(Stop(stops_[next]));
        }
        return true;
    }

private:
    using Portal = Portals::Portal;

    /// A chunk that the search has come to.
    struct Stop {
        ChunkPos pos;
        PortalCuller::Known* known;
        const Portals* portals;
        int last_sight = -1;
    };
    /// A space that may be seen through an rectangle.
    struct Sight {
        ScreenRect rect;
        int earlier;  ///< For the same stop.
        std::uint8_t space;
    };

    static glm::vec3 vector(const std::array<std::uint8_t, 3>& p) { return {p[0], p[1], p[2]}; }

    /// Valid until the next call. Within a round, two coordinates and a sign tell the chunks apart.
    Stop& stop_at(ChunkPos pos) {
        std::uint32_t& index =
            indices_[((pos.z - home_.z + radius_) * (2 * radius_ + 1) + pos.x - home_.x + radius_) *
                         2 +
                     (pos.y < home_.y ? 1 : 0)];
        if (index > round_start_) return stops_[index - 1];
        const auto found = occlusion_.known_.find(pos);
        PortalCuller::Known* known = found != occlusion_.known_.end() ? &found->second : nullptr;
        stops_.push_back(
            {pos, known,
             known != nullptr && known->portals ? known->portals.get() : &Portals::wide_open()});
        index = static_cast<std::uint32_t>(stops_.size());
        return stops_.back();
    }
    void see(const Stop& stop) const {
        if (stop.known != nullptr) stop.known->seen_in = occlusion_.searches_;
    }
    void add_sight(Stop& stop, std::uint8_t space, ScreenRect rect) {
        sights_.push_back(
            {rect, std::exchange(stop.last_sight, static_cast<int>(sights_.size())), space});
    }

    /// Of the voxels from `min` to `max` of the chunk in hand, flattened onto a plane across the
    /// axis.
    [[nodiscard]] ScreenRect screen_rect_of(glm::vec3 min, glm::vec3 max, int axis, float plane,
                                            float depth = 0) const {
        max += 1;
        min[axis] = plane;
        max[axis] = plane + depth;
        return ScreenRect::of_box(to_view_, origin_ + min, origin_ + max, axis);
    }
    /// Calls `visit` with each part of `rect` through which the space is seen.
    template <class Visit>
    void for_each_part(std::uint8_t space, ScreenRect rect, Visit visit) const {
        for (const ScreenRect& seen : by_space_[space].all()) {
            if (const ScreenRect both = seen.clipped(rect); !both.empty()) visit(both);
        }
    }
    [[nodiscard]] bool is_seen(std::uint8_t space) const { return !by_space_[space].all().empty(); }
    void widen(std::uint8_t space, ScreenRect rect) {
        if (!is_seen(space)) seen_spaces_.push_back(space);
        by_space_[space].add(rect);
    }

    void look_round(const Stop& stop) {
        if (stop.last_sight < 0) return;
        origin_ = corner_of(origin_of(stop.pos)) - camera_.eye;
        for (int i = stop.last_sight; i >= 0; i = sights_[i].earlier)
            widen(sights_[i].space, sights_[i].rect);
        look_across_cuts(*stop.portals);
        for (int side = 0; side < 6; ++side) {
            if (side % 2 == 0 && occlusion_.with_rock_ > 0) find_rock_behind(stop, side);
            if ((stop.pos[side / 2] - home_[side / 2]) * (side % 2 * 2 - 1) < 0) continue;
            if (leads_on(stop.pos, side)) {
                look_out(stop, side);
            } else if (!occlusion_.sees_out_) {
                occlusion_.sees_out_ = std::ranges::any_of(
                    stop.portals->on_plane(side),
                    [&](const Portal& portal) { return is_seen(portal.space); });
            }
        }
        for (const std::uint8_t space : seen_spaces_) by_space_[space].clear();
        seen_spaces_.clear();
    }

    /// From the octant nearest to the eye outwards, so that each has all its rectangles in time.
    void look_across_cuts(const Portals& portals) {
        constexpr float half = chunk_edge / 2.F;
        // The eye may lie on a cut, and then belongs above it.
        const glm::bvec3 eye_is_above = glm::lessThanEqual(origin_ + half, glm::vec3(0));
        for (int rank = 0; rank < 3; ++rank) {
            for (int axis = 0; axis < 3; ++axis) {
                for (const Portal& portal : portals.on_plane(Portals::first_cut + axis)) {
                    const auto [from, to] = eye_is_above[axis]
                                                ? std::pair(portal.space, portal.lower_space)
                                                : std::pair(portal.lower_space, portal.space);
                    int steps = 0;
                    for (int other = 0; other < 3; ++other)
                        steps += other != axis && (portal.min[other] >= chunk_edge / 2) !=
                                                      eye_is_above[other]
                                     ? 1
                                     : 0;
                    if (steps != rank || !is_seen(from)) continue;
                    for_each_part(
                        from, screen_rect_of(vector(portal.min), vector(portal.max), axis, half),
                        [&, space = to](ScreenRect part) { widen(space, part); });
                }
            }
        }
    }

    [[nodiscard]] bool leads_on(ChunkPos pos, int side) const {
        const int axis = side / 2, sign = side % 2 * 2 - 1;

        // Nothing lies above the highest chunk, nor below the lowest.
        const std::int32_t y = pos.along(axis, sign).y;
        if ((y > home_.y && y > occlusion_.count_by_y_.rbegin()->first + 1) ||
            (y < home_.y && y < occlusion_.count_by_y_.begin()->first))
            return false;
        glm::vec3 low = origin_;
        low[axis] += static_cast<float>(sign * chunk_edge);
        const glm::vec3 gap = glm::max(glm::max(low, -low - (chunk_edge + 0.5F)), 0.F);
        return glm::dot(gap, gap) <= (reach_ + 1) * (reach_ + 1);
    }

    void look_out(const Stop& from, int side) {
        const int axis = side / 2;
        const auto plane = static_cast<float>(side % 2 * chunk_edge);
        Stop* beyond = nullptr;
        for (const Portal& portal : from.portals->on_plane(side)) {
            if (!is_seen(portal.space)) continue;
            const glm::vec3 min = vector(portal.min), max = vector(portal.max);
            const ScreenRect whole = screen_rect_of(min, max, axis, plane);
            bool in_view = false;
            for_each_part(portal.space, whole, [&](ScreenRect) { in_view = true; });
            if (!in_view) continue;
            if (beyond == nullptr)
                see(*(beyond = &stop_at(from.pos.along(axis, side % 2 * 2 - 1))));
            for (const Portal& other : beyond->portals->on_plane(side ^ 1)) {
                glm::vec3 low = glm::max(min, vector(other.min)),
                          high = glm::min(max, vector(other.max));
                low[axis] = high[axis] = min[axis];
                if (low.x > high.x || low.y > high.y || low.z > high.z) continue;
                for_each_part(
                    portal.space,
                    low == min && high == max ? whole : screen_rect_of(low, high, axis, plane),
                    [&](ScreenRect part) { add_sight(*beyond, other.space, part); });
            }
        }
    }

    /// Smooth rock in the first half voxel of a chunk belongs to the meshes of the chunks before
    /// it.
    void find_rock_behind(const Stop& stop, int side) {
        const ChunkPos pos = stop.pos;
        for (const Portal& portal : stop.portals->on_plane(side)) {
            if (!is_seen(portal.space)) continue;
            const auto back = [&](int axis) { return portal.min[axis] == 0 ? -1 : 0; };
            ChunkBox{pos.moved(back(0), back(1), back(2)), pos.along(side / 2, -1)}.for_each(
                [&](ChunkPos other) {
                    const auto found = occlusion_.known_.find(other);
                    if (found == occlusion_.known_.end() || !found->second.has_rock ||
                        found->second.seen_in == occlusion_.searches_)
                        return;
                    glm::vec3 slab = vector(portal.max);
                    for (int axis = 0; axis < 3; ++axis)
                        slab[axis] = other[axis] < pos[axis] ? -0.5F : slab[axis];
                    for_each_part(
                        portal.space, screen_rect_of(vector(portal.min), slab, side / 2, 0, 0.5),
                        [&](ScreenRect) { found->second.seen_in = occlusion_.searches_; });
                });
        }
    }

    PortalCuller& occlusion_;
    const Camera& camera_;
    glm::mat3 to_view_;
    ChunkPos home_;
    float reach_;
    int radius_;                          ///< Chunks.
    std::vector<std::uint32_t> indices_;  ///< In `stops_`, from 1.
    std::vector<Stop> stops_;             ///< Round after round.
    std::size_t round_start_ = 0;         ///< Of the round that is being filled.
    std::vector<Sight> sights_;

    glm::vec3 origin_{};  ///< Of the chunk in hand, from the eye. The rest are for that chunk too.
    std::array<ScreenRects, 256> by_space_;
    std::vector<std::uint8_t> seen_spaces_;
};

void PortalCuller::set(ChunkPos pos, std::shared_ptr<const Portals> portals, bool has_mesh,
                       bool has_rock) {
    if (const auto old = known_.extract(pos)) {
        with_rock_ -= old.mapped().has_rock ? 1 : 0;
        if (--count_by_y_[pos.y] == 0) count_by_y_.erase(pos.y);
    }
    if (!portals && !has_mesh) return;
    known_[pos] = {std::move(portals), has_rock};
    with_rock_ += has_rock ? 1 : 0;
    ++count_by_y_[pos.y];
}

bool PortalCuller::search(std::span<const Camera> cameras, double reach) {
    ++searches_;
    sees_out_ = false;
    return known_.empty() || std::ranges::all_of(cameras, [&](const Camera& camera) {
               return PortalSearch(*this, camera, reach).run();
           });
}

}  // namespace karst
