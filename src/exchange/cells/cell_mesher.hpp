#pragma once
#include "exchange/cells/cell_grid.hpp"
#include "voxel/face.hpp"

namespace karst {

struct CellMesh {
    struct Quad {
        std::uint16_t paint;
        Face face;
        bool is_cut;  ///< It lies on a side of the grid.
    };

    std::vector<glm::vec3> positions;    ///< In cells.
    std::vector<std::uint32_t> indices;  ///< Six for each quad, anticlockwise from outside.
    std::vector<Quad> quads;
};

struct CellMeshOptions {
    /// A corner moves less than half a cell, so that no two meet.
    static constexpr float max_shift = 7 / 16.F;

    /// How far, in cells, a corner of a cube may move, and one of anything that is under two cells
    /// thick.
    float cube_shift = 0, thin_shift = max_shift;
    bool is_thin_only_if_cube = false;
    /// If it is not null, just the faces towards the cells that it marks are made.
    const std::vector<bool>* visible = nullptr;
};

/// Naive surface nets: the faces of those cells, with each corner moved onto the surface. Meshes of
/// parts of one grid fit together exactly.
[[nodiscard]] CellMesh mesh_cells(const CellGrid& grid, const VoxelBox& cells,
                                  const CellMeshOptions& options);

}  // namespace karst
