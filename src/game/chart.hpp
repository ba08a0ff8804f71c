#pragma once
#include <bitset>

#include "core/task_group.hpp"
#include "world/world.hpp"

namespace karst {

/// What a map shows. North is up.
struct MapView {
    static constexpr int side = 512;                                   ///< Pixels.
    static constexpr std::array scales = {0.25, 0.5, 1.0, 4.0, 16.0};  ///< Metres a pixel.

    glm::dvec2 centre{};              ///< In x and z.
    int zoom = 1;                     ///< A place in `scales`.
    std::optional<std::int32_t> cut;  ///< The height above which all is cut away.

    [[nodiscard]] double scale() const { return scales.at(zoom); }
    /// Outwards. A cut is drawn from the voxels, and so only close up.
    void zoom_by(int steps) {
        zoom = std::clamp(zoom + steps, 0, cut ? 2 : static_cast<int>(scales.size()) - 1);
    }
    /// From 0 to 1 within the picture.
    [[nodiscard]] glm::dvec2 place_of(Vec3 point) const {
        return (glm::dvec2(point.x, point.z) - centre) / (scale() * side) + 0.5;
    }
    friend bool operator==(const MapView&, const MapView&) = default;
};

/// The map of what a player has seen. Only which chunks those are is saved. Workers draw the
/// picture in tiles, from the world as it is, while it is being looked at. For the main thread.
class Chart {
public:
    /// Chunks round the player that count as seen: of the surface, and under it.
    static constexpr int sight = 6, cave_sight = 1;

    /// It must outlive this.
    explicit Chart(World& world);

    void visit(Vec3 feet, bool is_underground);
    /// Forgets the tiles, which edits may have outdated. No worker is at them afterwards.
    void refresh();

    /// As much as is ready, and transparent where nothing has been seen. Null if that is as it was
    /// at the last call. It asks for the rest, nearest the middle first.
    [[nodiscard]] const Image* draw(const MapView& view);
    [[nodiscard]] bool is_complete() const { return is_complete_; }

private:
    static constexpr int region_side = 32;  ///< In chunks.
    using SeenRegion = std::bitset<std::size_t{region_side} * region_side>;
    struct Tile {
        std::future<Image> drawing;
        Image picture;
    };
    /// A chunk's y, or `surface`, stands in the middle.
    using Key = std::array<std::int32_t, 3>;
    static constexpr std::int32_t surface = INT32_MIN;

    [[nodiscard]] bool has_seen(std::int32_t x, std::int32_t layer, std::int32_t z) const;
    /// Null until it is drawn. `box` is its footprint, and `step` the metres in one of its pixels.
    const Image* tile_of(const VoxelBox& box, int step, std::optional<std::int32_t> cut);

    World& world_;
    std::map<Key, SeenRegion> seen_;
    std::optional<std::pair<ChunkPos, bool>> last_visit_;
    std::map<std::array<std::int32_t, 4>, Tile> tiles_;

    std::array<std::int32_t, 2> heights_{};  ///< Between which the ground is looked for.
    std::optional<MapView> shown_;
    Image picture_;
    bool is_complete_ = false;
    TaskGroup tasks_;
};

}  // namespace karst
