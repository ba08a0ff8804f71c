// Buildings that stand on the ground: alone at a place that the recipe gives, or together in
// settlements. terrain/site_planner.hpp decides just where.
#pragma once
#include <memory>
#include <string>

#include "field/region_cache.hpp"
#include "field/tape.hpp"
#include "structures/prefab.hpp"

namespace karst {

/// How a prefab meets the ground.
struct Groundwork {
    int sink = 0;  ///< Voxels by which it is set into it.
    /// Fills any gap under its lowest layer. Without one, the ground is banked up.
    std::optional<Material> foundation;
};

/// All that is built in one spot, worked out whole, so that each chunk draws its part alike.
struct SitePlan {
    /// Voxels of one column and one material.
    struct Run {
        std::int32_t x, z, low, high;
        float surface;  ///< Metres from `low` up to the new ground, for smooth rock.
        Material material;
    };

    VoxelPos centre;                        ///< The first open voxel there.
    VoxelBox bounds = VoxelBox::nothing();  ///< Of all that it draws.
    std::vector<Run> runs;                  ///< The levelled ground, paths and foundations.
    std::vector<Placed> buildings;
    VoxelBox area;            ///< Its y is 0.
    std::vector<bool> taken;  ///< For each column of that, x fastest: whether anything is drawn.

    [[nodiscard]] bool takes(std::int32_t x, std::int32_t z) const;
    /// Whether it leaves no room for a scattered shape of that radius, with that first open voxel.
    [[nodiscard]] bool clears(VoxelPos root, int radius) const;
    void draw(Canvas& canvas) const;
    [[nodiscard]] std::size_t bytes() const {
        return sizeof *this + runs.size() * sizeof(Run) + buildings.size() * sizeof(Placed) +
               taken.size() / 8;
    }
};

using SitePlans = RegionCache<SitePlan>;
/// Round what is levelled, the ground slopes back to its own height within so many voxels.
inline constexpr int bank_width = 6;

struct Place {
    std::shared_ptr<const Prefab> prefab;
    VoxelPos at;               ///< Of the middle of its lowest layer.
    bool is_on_ground = true;  ///< Then the y of `at` is not used.
    int turns = 0;
    Groundwork groundwork;
    std::shared_ptr<const SitePlans> plan = std::make_shared<SitePlans>(std::size_t{1} << 20);

    /// Of the prefab, with its lowest layer at 0.
    [[nodiscard]] Placed placed() const {
        return Placed::turned(*prefab, turns, prefab->size.y).centred_on({at.x, 0, at.z});
    }
};

struct Settlement {
    static constexpr int min_radius = 8, max_radius = 128, max_buildings = 64;
    static constexpr int search_reach = 256;  ///< From `around`.

    std::string name;
    std::uint64_t seed = 0;
    /// There is just one, as near to this column as it can be; else one at most in each cell of a
    /// grid.
    std::optional<VoxelPos> around;
    int spacing = 512;
    double chance = 1;
    NodeId where = Tape::zero;  ///< At its centre. It ignores y.
    int radius = 40;
    std::array<int, 2> count{5, 9};  ///< The least and the most buildings.
    std::vector<std::shared_ptr<const Prefab>> buildings;
    std::shared_ptr<const Prefab> centre;  ///< May be null.
    std::optional<Material> path, bridge;  ///< Both are set, or neither.
    Groundwork groundwork;
    std::shared_ptr<const SitePlans> plans = std::make_shared<SitePlans>(std::size_t{4} << 20);

    /// From its centre, along x or z, to the last voxel that it may change.
    [[nodiscard]] int reach() const { return radius + bank_width + 2; }
};

}  // namespace karst
