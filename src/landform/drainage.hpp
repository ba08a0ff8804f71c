#pragma once
#include "landform/land_tile.hpp"

namespace karst {

/// An endless eroded land, in three layers of regions that each read only the one before: the
/// junctions of the main valleys, the massifs between those, and the tiles that formulas read. Any
/// thread may ask.
class Drainage {
public:
    /// Bytes, for the massifs and the tiles together.
    static constexpr std::size_t usual_budget = std::size_t{36} << 20;
    static constexpr int coarsest_level = 12;

    explicit Drainage(DrainageSettings settings, std::size_t budget = usual_budget);
    Drainage(const Drainage&) = delete;
    Drainage& operator=(const Drainage&) = delete;

    [[nodiscard]] const DrainageSettings& settings() const { return settings_; }
    /// Metres between the samples of a tile.
    [[nodiscard]] double step_of(int level) const {
        return settings_.spacing / (2.0 * massif_cells) * (1 << level);
    }
    [[nodiscard]] std::shared_ptr<const LandTile> tile(RegionKey key) const {
        return tiles_.at(key);
    }
    /// At full detail, by its place in the lattice.
    [[nodiscard]] std::shared_ptr<const Massif> massif(glm::ivec2 place) const {
        return massifs_.at({place.x, place.y, massif_cells});
    }
    [[nodiscard]] std::size_t bytes() const { return massifs_.bytes() + tiles_.bytes(); }

private:
    [[nodiscard]] LandTile make_tile(RegionKey key, Unfinished& unfinished) const;
    /// The cells of a massif, from `first` up to but not including `end`, that lie round a tile.
    struct Patch {
        RegionKey massif;
        glm::ivec2 first, end;
    };
    [[nodiscard]] std::vector<Patch> patches_round(const LandTile& tile, int cells) const;
    /// For tiles that span too many massifs to erode them all: a guess at their mean height.
    [[nodiscard]] std::vector<double> guess_heights(std::span<const double> x,
                                                    std::span<const double> z) const;

    DrainageSettings settings_;
    LatticeWarp warp_;
    Valleys valleys_;
    RegionCache<Massif> massifs_;  ///< A key's level is the massif's cells.
    RegionCache<LandTile> tiles_;
};

}  // namespace karst
