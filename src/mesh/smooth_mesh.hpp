#pragma once
#include "mesh/hidden_voxels.hpp"
#include "mesh/marching_cubes.hpp"
#include "mesh/neighbourhood.hpp"
#include "mesh/padded_densities.hpp"

namespace karst {

/// A vertex as the vertex shader reads it.
struct PackedVertex {
    static constexpr int steps_a_metre = 1024;

    std::array<std::uint16_t, 3> position;   ///< From the chunk's lowest corner.
    std::uint16_t corner;                    ///< Which of `materials` is its own.
    std::array<std::uint16_t, 3> materials;  ///< Of its triangle's corners, to blend between.
    std::uint16_t ambient_occlusion;         ///< 0 in a crevice, 32768 on a plane, more on a point.
    std::array<std::int8_t, 3> normal;
    std::uint8_t
        direction_out;  ///< Along its edge, out of the rock: down x, up x, down y and so on.

    /// The voxel at the end of its edge that is in the rock, or at the other. A spindle's vertex
    /// lies near such an edge.
    [[nodiscard]] VoxelPos voxel(bool inside) const {
        const auto lower = [&](int axis) {
            return (position[axis] - (axis == direction_out / 2 ? steps_a_metre / 2 : 0)) /
                   steps_a_metre;
        };
        const VoxelPos p = VoxelPos{lower(0), lower(1), lower(2)}.along(
            direction_out / 2, (direction_out % 2 == 1) != inside ? 1 : 0);
        return {std::min(p.x, chunk_edge), p.y, std::min(p.z, chunk_edge)};
    }
    friend bool operator==(const PackedVertex&, const PackedVertex&) = default;
};
static_assert(sizeof(PackedVertex) == 20);

struct SmoothMesh {
    std::vector<PackedVertex> vertices;
    std::vector<std::uint32_t> indices;

    [[nodiscard]] std::size_t bytes() const {
        return vertices.size() * sizeof(PackedVertex) + indices.size() * sizeof(std::uint32_t);
    }
    friend bool operator==(const SmoothMesh&, const SmoothMesh&) = default;
};

/// Meshes the cells between a chunk's voxels' centres and the next ones up each axis.
/// Owns working memory, so each thread needs its own.
class SmoothMesher {
public:
    /// A voxel changes the meshes of the chunks within this many voxels of it.
    static constexpr int reach = PaddedDensities::margin + 1;

    /// With `spindles`, thin rock that drips is made of those, which are only for looking at.
    explicit SmoothMesher(bool spindles = false) : makes_spindles_(spindles) {}

    /// With `hidden`, it leaves out what is buried, and the surface is no longer closed.
    [[nodiscard]] SmoothMesh mesh(const Neighbourhood& around,
                                  const HiddenVoxels* hidden = nullptr);

private:
    bool makes_spindles_;
    void fill(const Neighbourhood& around);
    /// At `t` of the way from one sample to the next.
    [[nodiscard]] std::uint16_t ambient_occlusion_at(int lower, int upper, float t) const;
    [[nodiscard]] PackedVertex pack(const SurfaceVertex& vertex, const Neighbourhood& around) const;

    MarchingCubes cubes_;
    std::vector<Density> padded_;
    std::vector<Density> with_spindles_;  ///< As that was before any were taken out, or empty.
};

}  // namespace karst
