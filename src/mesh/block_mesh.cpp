#include "mesh/block_mesh.hpp"

#include <algorithm>
#include <numeric>

namespace karst {
namespace {

/// The kernel's voxels are bytes, so a palette is meshed this many entries at a time. The rest
/// stand in as `other`, which hides faces and whose own quads are dropped.
constexpr std::size_t entries_per_pass = 254;
constexpr std::uint8_t other = 255;

constexpr int padded_index(int x, int y, int z) { return PaddedVoxels::index(chunk_edge, x, y, z); }
constexpr std::array<int, 3> padded_steps = {1, padded_index(0, 1, 0) - padded_index(0, 0, 0),
                                             PaddedVoxels::pitch};

/// By which of the four cells round a corner are solid. Two on a diagonal close it altogether.
constexpr std::array<std::uint8_t, 16> openness = {3, 2, 2, 1, 2, 1, 0, 0, 2, 0, 1, 0, 1, 0, 0, 0};

/// Whether `material` hides the faces of those of `shape`.
bool hides(const MaterialTable& materials, Material material, Shape shape) {
    return shape == Shape::cube ? materials.is_cube(material) : material != Material::air;
}

bool may_have_faces(const Neighbourhood& around, Shape shape) {
    const auto has = [&](ChunkPos offset, auto test) {
        return std::ranges::any_of(around.at(offset).palette(), test);
    };
    const bool open = ChunkBox{}.grown(1).any_of([&](ChunkPos offset) {
        return distance_squared(offset, {}) <= 1 &&
               has(offset, [&](Material m) { return !hides(around.materials, m, shape); });
    });
    return open && has({}, [&](Material m) { return around.materials.shape(m) == shape; });
}

}  // namespace

void BlockMesher::fill_border(const Neighbourhood& around, Shape shape) {
    const VoxelBox padded = voxels_of({}).grown(1);
    ChunkBox{}.grown(1).for_each([&](ChunkPos offset) {
        if (offset == ChunkPos{}) return;
        const Chunk& chunk = around.at(offset);
        padded.clipped(voxels_of(offset)).for_each([&](VoxelPos p) {
            padded_[padded_index(p.x, p.y, p.z)] =
                hides(around.materials, chunk.at(index_in_chunk(p)), shape) ? other : 0;
        });
    });
}

void BlockMesher::fill_middle(const Neighbourhood& around, Shape shape, std::size_t first_entry) {
    const Chunk& chunk = around.at({});
    std::vector<std::uint8_t> values(chunk.palette().size());
    for (std::size_t i = 0; i < values.size(); ++i) {
        const Material material = chunk.palette()[i];
        const bool in_pass = around.materials.shape(material) == shape && i >= first_entry &&
                             i < first_entry + entries_per_pass;
        values[i] = !hides(around.materials, material, shape) ? 0
                    : in_pass ? static_cast<std::uint8_t>(i - first_entry + 1)
                              : other;
    }
    std::array<std::uint8_t, chunk_volume> plain;
    chunk.translate(values, plain);
    for (int y = 0; y < chunk_edge; ++y) {
        for (int z = 0; z < chunk_edge; ++z) {
            std::copy_n(&plain[index_in_chunk({0, y, z})], chunk_edge,
                        &padded_[padded_index(0, y, z)]);
        }
    }
}

void BlockMesher::add(BlockMesh& mesh, const Quad& quad, Material material) const {
    const std::size_t first_shade = mesh.shades.size();
    const auto face = static_cast<std::uint32_t>(quad.face);
    mesh.quads.push_back(
        {quad.voxel[0] | quad.voxel[1] << 5U | quad.voxel[2] << 10U | (quad.width - 1U) << 15U |
             (quad.height - 1U) << 20U | face << 25U,
         static_cast<std::uint32_t>(static_cast<std::size_t>(material) | first_shade << 13U)});
    ++mesh.face_starts[face + 1];

    mesh.shades.resize(first_shade + (quad.width + std::size_t{1}) * (quad.height + 1));
    std::uint8_t* shade = &mesh.shades[first_shade];
    const std::ptrdiff_t right = padded_steps[width_axis(quad.face)],
                         up = padded_steps[height_axis(quad.face)];
    const std::uint8_t* front =
        &padded_[padded_index(quad.voxel[0], quad.voxel[1], quad.voxel[2]) +
                 normal_sign(quad.face) * padded_steps[normal_axis(quad.face)]];
    for (int row = 0; row <= quad.height; ++row, front += up) {
        const auto pair = [&](int column) {
            return unsigned{front[column * right] != 0} << 1 |
                   unsigned{front[column * right - up] != 0};
        };
        unsigned solid = pair(-1);
        for (int column = 0; column <= quad.width; ++column) {
            solid = (solid << 2 | pair(column)) & 15;
            *shade++ = openness[solid];
        }
    }
}

BlockMesh BlockMesher::mesh(const Neighbourhood& around, Shape shape) {
    if (!may_have_faces(around, shape)) return {};
    const Chunk& chunk = around.at({});
    BlockMesh mesh;
    fill_border(around, shape);
    for (std::size_t first = 0; first < chunk.palette().size(); first += entries_per_pass) {
        fill_middle(around, shape, first);
        for (const Quad& quad : greedy_.mesh({padded_, chunk_edge})) {
            if (quad.value != other) add(mesh, quad, chunk.palette()[first + quad.value - 1]);
        }
    }
    if (chunk.palette().size() > entries_per_pass) {
        std::ranges::stable_sort(mesh.quads, {}, [](PackedQuad quad) { return quad.shape >> 25U; });
    }
    std::partial_sum(mesh.face_starts.begin(), mesh.face_starts.end(), mesh.face_starts.begin());
    return mesh;
}

}  // namespace karst
