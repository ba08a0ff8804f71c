// A box of the world, resampled as a whole, for the models that cannot be made a chunk at a time.
#pragma once
#include <functional>
#include <glm/vec3.hpp>
#include <vector>

#include "voxel/density.hpp"
#include "voxel/space.hpp"

namespace karst {

/// Cubic cells, each solid or open, with one layer of open ones all round.
struct CellGrid {
    static constexpr double max_cells = 1 << 26;

    struct Paint {
        glm::vec3 top{}, side{};  ///< Linear.
        bool is_tinted = false, is_cube = false;
    };

    /// All are open. `first` is the lowest corner of cell 0, in metres.
    CellGrid(VoxelPos size, Vec3 first, double metres)
        : box{{}, size.moved(-1, -1, -1)},
          corner(first),
          cell(metres),
          steps{1, (size.x + 2) * (size.z + 2), size.x + 2},
          depths(static_cast<std::size_t>(box.grown(1).volume()), far_outside),
          paints(depths.size()) {}

    [[nodiscard]] int index_of(VoxelPos p) const {
        return p.x + 1 + (p.y + 1) * steps[1] + (p.z + 1) * steps[2];
    }
    [[nodiscard]] VoxelPos position_of(int index) const {
        return {index % steps[2] - 1, index / steps[1] - 1, index % steps[1] / steps[2] - 1};
    }
    [[nodiscard]] bool is_solid(int index) const { return depths[index] > 0; }
    [[nodiscard]] bool is_solid(VoxelPos p) const { return is_solid(index_of(p)); }

    VoxelBox box;
    Vec3 corner;
    double cell;  ///< Metres a side.
    std::array<int, 3> steps;
    /// As a voxel's density, in cells.
    std::vector<Density> depths;
    /// Each is then the part of its cell that is solid, less a half, and `deep_inside` only if all
    /// is.
    bool has_fractions = false;
    /// Places in the palette, or 0 for none. An open cell may have that of the little ground in it.
    std::vector<std::uint16_t> paints;
    std::vector<Paint> palette;
};

/// Fills open cells until no two solid ones, and no two open ones, touch at just an edge or a
/// corner. Such a grid is *well-composed*: its surface is a manifold. Returns how many it filled.
std::int64_t make_well_composed(CellGrid& grid);

/// In a grid of fractions, fills those of `cells` that hold a wall or a sheet too thin to make them
/// solid. Returns how many it filled.
std::int64_t keep_thin_parts(CellGrid& grid, const VoxelBox& cells);

/// Visits the connected parts of a grid's solid cells, or of its open ones. It never enters the
/// layer round them.
class CellFlood {
public:
    /// `grid` must outlive this.
    CellFlood(const CellGrid& grid, bool of_solid);

    [[nodiscard]] bool is_fresh(int index) const {
        return grid_.is_solid(index) == of_solid_ && is_seen_[index] == 0;
    }
    void mark(int index) { is_seen_[index] = 1; }
    /// Calls `visit(first, end)` for each row of the fresh cells that are joined to that one.
    void spread(int from, const std::function<void(int, int)>& visit = {});

private:
    const CellGrid& grid_;
    bool of_solid_;
    std::vector<std::uint8_t> is_seen_;
    std::vector<int> waiting_;
};

}  // namespace karst
