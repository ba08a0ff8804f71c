#pragma once
#include <map>

#include "mesh/neighbourhood.hpp"
#include "mesh/padded_densities.hpp"

namespace karst {

struct SmoothMesh;

/// Stalactites, stalagmites and icicles. Where a material that drips is one voxel thin, marching
/// cubes could give it only four corners a metre. These voxels are taken out of its volume, and are
/// drawn as surfaces of revolution through the same crossings, with rings and flutes.
class Spindles {
public:
    /// Finds the thin voxels, and fills each but the roots with the mean of the open ones beside
    /// it. `densities` are laid out as PaddedDensities.
    Spindles(const Neighbourhood& around, std::span<Density> densities);

    /// Whether the constructor could find any. It looks only at palettes.
    [[nodiscard]] static bool may_be_in(const Neighbourhood& around);

    /// Adds those of the cells that belong to the chunk. Each is closed, with its root in the rock.
    void add_to(SmoothMesh& mesh) const;

private:
    /// What a spindle meets at the next voxel up or down.
    struct End {
        bool is_rock = false;
        float length = 1;     ///< Metres to its tip, if that voxel is open.
        Material material{};  ///< Of the rock.
    };
    struct Section {
        Material material;
        std::array<float, 4> radii;  ///< Metres towards +x, +z, -x and -z.
        std::array<End, 2> ends;     ///< Below and above.
    };
    class Lathe;

    std::map<int, Section> sections_;  ///< By index among the densities.
};

}  // namespace karst
