#include "mesh/smooth_mesh.hpp"

#include <algorithm>
#include <glm/common.hpp>

#include <utility>

#include "mesh/cube_table.hpp"
#include "mesh/spindles.hpp"

namespace karst {
namespace {

constexpr int margin = PaddedDensities::margin, side = PaddedDensities::side;
constexpr std::array<int, 3> steps = PaddedDensities::steps;
constexpr auto voxel_of = PaddedDensities::voxel_of;

bool has_exposed_rock(const std::vector<Density>& padded, const HiddenVoxels& hidden) {
    return VoxelBox{{}, {0, chunk_edge, chunk_edge}}.any_of([&](VoxelPos p) {
        const Density* row = &padded[PaddedDensities::index_of(p)];
        const std::uint64_t inside = mark_inside(row) | std::uint64_t{row[chunk_edge] > 0}
                                                            << chunk_edge;
        return (inside & ~(hidden.row(p.y, p.z) >> HiddenVoxels::margin)) != 0;
    });
}

bool may_have_surface(const Neighbourhood& around) {
    bool smooth = false, other = false;
    ChunkBox{{}, {1, 1, 1}}.for_each([&](ChunkPos offset) {
        if (around.at(offset).densities() != nullptr) smooth = other = true;
        for (const Material material : around.at(offset).palette())
            (around.materials.is_smooth(material) ? smooth : other) = true;
    });
    return smooth && other;
}

/// The voxel's material; for a cube, that of the rock beside it, or of any rock if it is out of
/// sight.
Material rock_at(const Neighbourhood& around, VoxelPos voxel) {
    const auto at = [&](VoxelPos p) { return around.material(p); };
    Material material = at(voxel);
    if (around.materials.is_smooth(material)) return material;
    VoxelBox{voxel, voxel}.grown(1).for_each(
        [&](VoxelPos p) { material = around.materials.is_smooth(at(p)) ? at(p) : material; });
    for (std::size_t i = 0; i < around.materials.size() && !around.materials.is_smooth(material);
         ++i)
        material = static_cast<Material>(i);
    return material;
}

/// Gives each triangle between different materials three vertices of its own, which know them all.
void split_blends(SmoothMesh& mesh) {
    for (std::size_t first = 0; first < mesh.indices.size(); first += 3) {
        std::array<std::uint16_t, 3> materials{};
        for (std::size_t i = 0; i < 3; ++i)
            materials[i] = mesh.vertices[mesh.indices[first + i]].materials[0];
        if (materials[0] == materials[1] && materials[1] == materials[2]) continue;
        for (std::uint16_t corner = 0; corner < 3; ++corner) {
            PackedVertex vertex = mesh.vertices[mesh.indices[first + corner]];
            vertex.materials = materials;
            vertex.corner = corner;
            mesh.indices[first + corner] = static_cast<std::uint32_t>(mesh.vertices.size());
            mesh.vertices.push_back(vertex);
        }
    }
}

}  // namespace

void SmoothMesher::fill(const Neighbourhood& around) {
    padded_.resize(std::size_t{side} * side * side);
    const VoxelBox wanted = VoxelBox{{}, {chunk_edge, chunk_edge, chunk_edge}}.grown(margin);
    ChunkBox{}.grown(1).for_each([&](ChunkPos offset) {
        const Chunk& chunk = around.at(offset);
        VoxelBox row_starts = wanted.clipped(voxels_of(offset));
        const auto length = static_cast<int>(row_starts.size(0));
        row_starts.max.x = row_starts.min.x;
        row_starts.for_each([&](VoxelPos p) {
            Density* out = &padded_[PaddedDensities::index_of(p)];
            const int first = index_in_chunk(p);
            if (const ChunkDensities* densities = chunk.densities()) {
                std::copy_n(&(*densities)[first], length, out);
            } else if (chunk.is_uniform()) {
                std::fill_n(out, length, chunk.density(0, around.materials));
            } else {
                for (int i = 0; i < length; ++i)
                    out[i] = chunk.density(first + i, around.materials);
            }
        });
    });
}

std::uint16_t SmoothMesher::ambient_occlusion_at(int lower, int upper, float t) const {
    const std::vector<Density>& whole = with_spindles_.empty() ? padded_ : with_spindles_;
    // The mean density round about is 0 on a plane, and grows as rock closes in.
    const auto surroundings = [&](int index) {
        int sum = 0;
        for (const int step : steps)
            sum += whole[index - margin * step] + whole[index + margin * step];
        return static_cast<float>(sum) / (6 * density_steps);
    };
    const float closed = glm::mix(surroundings(lower), surroundings(upper), t);
    return static_cast<std::uint16_t>(std::clamp(0.5F - closed * 0.6F, 0.F, 1.F) * 65535);
}

PackedVertex SmoothMesher::pack(const SurfaceVertex& vertex, const Neighbourhood& around) const {
    const int lower = static_cast<int>(vertex.edge / 4), axis = static_cast<int>(vertex.edge % 4),
              upper = lower + steps[axis];
    const int inside = padded_[lower] > 0 ? lower : upper;

    const auto material = static_cast<std::uint16_t>(rock_at(around, voxel_of(inside)));

    const float t = crossing(padded_[lower], padded_[upper]);

    // Placed from whole numbers and `t` alone, so that two chunks agree on a shared vertex exactly.
    glm::ivec3 position =
        (glm::ivec3(lower % side, lower / steps[1], lower / side % side) - margin) *
            PackedVertex::steps_a_metre +
        PackedVertex::steps_a_metre / 2;
    position[axis] += (static_cast<int>(t * 2 * PackedVertex::steps_a_metre) + 1) / 2;
    const glm::vec<3, std::uint16_t> narrow(position);
    const glm::vec<3, std::int8_t> normal(glm::ivec3(vertex.normal * 127.F + 127.5F) - 127);
    return {{narrow.x, narrow.y, narrow.z},
            0,
            {material, material, material},
            ambient_occlusion_at(lower, upper, t),
            {normal.x, normal.y, normal.z},
            static_cast<std::uint8_t>(2 * axis + (inside == lower ? 1 : 0))};
}

SmoothMesh SmoothMesher::mesh(const Neighbourhood& around, const HiddenVoxels* hidden) {
    if (!may_have_surface(around)) return {};
    fill(around);
    if (hidden != nullptr && !has_exposed_rock(padded_, *hidden)) return {};
    std::optional<Spindles> spindles;
    with_spindles_.clear();
    if (makes_spindles_ && Spindles::may_be_in(around)) {
        with_spindles_ = padded_;
        spindles.emplace(around, padded_);
    }
    const MarchingCubes::Result surface = cubes_.mesh({padded_, side, margin});
    const auto is_buried = [&](std::uint32_t id) {
        const int lower = static_cast<int>(surface.vertices[id].edge / 4);
        return hidden->holds(
            voxel_of(padded_[lower] > 0 ? lower : lower + steps[surface.vertices[id].edge % 4]));
    };
    SmoothMesh mesh;
    mesh.indices.reserve(hidden != nullptr ? 0 : surface.indices.size());
    std::vector<std::uint32_t> ids(
        surface.vertices.size());  // Each is 1 if kept, and then its new place.
    for (std::size_t first = 0; first < surface.indices.size(); first += 3) {
        const auto corners = surface.indices.subspan(first, 3);
        if (hidden != nullptr && std::ranges::all_of(corners, is_buried)) continue;
        for (const std::uint32_t id : corners) {
            mesh.indices.push_back(id);
            ids[id] = 1;
        }
    }
    mesh.vertices.reserve(static_cast<std::size_t>(std::ranges::count(ids, 1)));
    for (std::size_t id = 0; id < ids.size(); ++id) {
        if (std::exchange(ids[id], static_cast<std::uint32_t>(mesh.vertices.size())) != 0)
            mesh.vertices.push_back(pack(surface.vertices[id], around));
    }
    for (std::uint32_t& id : mesh.indices) id = ids[id];
    split_blends(mesh);
    if (spindles) spindles->add_to(mesh);
    return mesh;
}

}  // namespace karst
