#include "mesh/block_mesh.hpp"
#include "mesh/local_bytes.hpp"

#include <algorithm>
#include <numeric>
#include "voxel/block_rules.hpp"

namespace karst {
namespace {

/// The kernel's voxels are bytes, so a palette is meshed this many entries at a time. The rest
/// stand in as `occluder`, which hides faces and whose own quads are dropped.
constexpr std::size_t entries_per_pass = 254;
constexpr std::uint8_t occluder = 255;

constexpr int padded_index(int x, int y, int z) { return PaddedVoxels::index(chunk_edge, x, y, z); }

bool hides(const MaterialTable& materials, Material front, Material seen) {
    if (materials.is_boxes(front)) return false;
    const RenderBucket bucket = materials.bucket(front);
    switch (materials.bucket(seen)) {
        case RenderBucket::cutout:
            return bucket == RenderBucket::solid || bucket == RenderBucket::cutout;
        case RenderBucket::liquid:
            return bucket == RenderBucket::solid || bucket == RenderBucket::liquid ||
                   bucket == RenderBucket::smooth;
        default: return bucket == RenderBucket::solid || front == seen;
    }
}

bool may_have_faces(const Neighbourhood& around, Material seen) {
    return ChunkBox{}.grown(1).any_of([&](ChunkPos offset) {
        return distance_squared(offset, {}) <= 1 &&
               !std::ranges::all_of(around.at(offset).palette(),
                                    [&](Material m) { return hides(around.materials, m, seen); });
    });
}

void add(BlockMesh& mesh, const Quad& quad, Material material, std::uint32_t first_light) {
    mesh.quads.push_back(PackedQuad::of(quad, material, first_light));
    ++mesh.face_starts[static_cast<std::size_t>(quad.face) + 1];
}

}  // namespace

BlockMesh mesh_plants(const Neighbourhood& around) {
    BlockMesh mesh;
    const RowMask plants =
        around.at({}).mark([&](Material m) { return around.materials.is_plant(m); });
    for (int row = 0; row < chunk_area; ++row) {
        for_each_bit(plants[row], [&](int x) {
            const VoxelPos p{x, row / chunk_edge, row % chunk_edge};

            const auto anchor = static_cast<std::uint8_t>(
                static_cast<int>(
                    anchor_of(around.materials, p, [&](VoxelPos q) { return around.material(q); })
                        .value_or(Face::neg_y)) +
                1);
            for (const Face which : {Face::neg_z, Face::pos_z}) {
                add(mesh, {bytes_of(p), anchor, 1, which}, around.material(p), mesh.vertex_lights);
            }
            mesh.vertex_lights += 2;
        });
    }
    return mesh;
}

void BlockMesher::fill_border(const Neighbourhood& around, Material seen) {
    const VoxelBox padded = voxels_of({}).grown(1);
    ChunkBox{}.grown(1).for_each([&](ChunkPos offset) {
        if (offset == ChunkPos{}) return;
        const Chunk& chunk = around.at(offset);
        values_.clear();
        for (const Material material : chunk.palette())
            values_.push_back(hides(around.materials, material, seen) ? occluder : 0);
        const bool even = std::ranges::count(values_, values_[0]) == std::ssize(values_);
        const std::uint8_t* values = values_.data();
        std::uint8_t* out = padded_.data();
        const VoxelBox box = padded.clipped(voxels_of(offset));
        // Along x if it is that long, and else along z.
        const bool is_row = offset.x == 0;
        const int count = static_cast<int>(box.size(is_row ? 0 : 2));
        const int from_step = is_row ? 1 : chunk_edge, to_step = is_row ? 1 : PaddedVoxels::pitch;
        VoxelBox{box.min, {box.min.x, box.max.y, is_row ? box.max.z : box.min.z}}.for_each(
            [&](VoxelPos p) {
                std::uint8_t* to = out + padded_index(p.x, p.y, p.z);
                if (even && is_row) return void(std::fill_n(to, chunk_edge, values[0]));
                const int first = index_in_chunk(p);
                for (int i = 0; i < count; ++i)
                    to[i * to_step] = values[even ? 0 : chunk.entry(first + i * from_step)];
            });
    });
}

void BlockMesher::bury(const HiddenVoxels& hidden) {
    for (int y = -1; y <= chunk_edge; ++y) {
        for (int z = -1; z <= chunk_edge; ++z) {
            constexpr std::uint64_t whole = (std::uint64_t{1} << (chunk_edge + 2)) - 1;
            const std::uint64_t bits = hidden.row(y, z) >> (HiddenVoxels::margin - 1) & whole;
            std::uint8_t* row = &padded_[padded_index(-1, y, z)];
            const auto cover = [&](int x) { row[x] = row[x] == 0 ? occluder : row[x]; };
            for (int x = 0; x < chunk_edge + 2 && bits == whole; ++x) cover(x);
            if (bits != whole) for_each_bit(bits, cover);
        }
    }
}

void BlockMesher::mesh_entries(const Neighbourhood& around, std::span<const std::uint16_t> entries,
                               const HiddenVoxels* hidden, BlockMesh& mesh) {
    const Chunk& chunk = around.at({});
    const Material seen = chunk.palette()[entries[0]];
    if (!may_have_faces(around, seen)) return;
    fill_border(around, seen);

    values_.clear();
    for (const Material material : chunk.palette())
        values_.push_back(hides(around.materials, material, seen) ? occluder : 0);
    for (std::size_t i = 0; i < entries.size(); ++i)
        values_[entries[i]] = static_cast<std::uint8_t>(i + 1);
    std::array<std::uint8_t, chunk_volume> plain;
    chunk.translate(values_, plain);
    for (int y = 0; y < chunk_edge; ++y) {
        for (int z = 0; z < chunk_edge; ++z)
            std::copy_n(&plain[index_in_chunk({0, y, z})], chunk_edge,
                        &padded_[padded_index(0, y, z)]);
    }
    if (hidden != nullptr) bury(*hidden);
    const bool may_flow = around.materials.is_liquid(seen) && !chunk.attributes().empty();
    for (const Quad& quad : greedy_.mesh({padded_, chunk_edge})) {
        if (quad.value == occluder) continue;
        const auto add_shaded = [&](const Quad& part) {
            add(mesh, part, chunk.palette()[entries[quad.value - 1]], mesh.vertex_lights);
            mesh.vertex_lights += mesh.quads.back().vertex_lights();
        };
        const VoxelPos first{quad.voxel[0], quad.voxel[1], quad.voxel[2]};
        const VoxelBox voxels{first, first.along(width_axis(quad.face), quad.width - 1)
                                         .along(height_axis(quad.face), quad.height - 1)};
        if (may_flow &&
            voxels.any_of([&](VoxelPos p) { return around.attribute(p).is_of_liquid(); })) {
            voxels.for_each([&](VoxelPos p) { add_shaded({bytes_of(p), 1, 1, quad.face}); });
        } else {
            add_shaded(quad);
        }
    }
}

BlockMesh BlockMesher::mesh(const Neighbourhood& around, RenderBucket bucket,
                            const HiddenVoxels* hidden) {
    const std::span<const Material> palette = around.at({}).palette();
    std::vector<std::uint16_t> entries;
    for (std::size_t i = 0; i < palette.size(); ++i) {
        if (around.materials.bucket(palette[i]) == bucket && !around.materials.is_boxes(palette[i]))
            entries.push_back(static_cast<std::uint16_t>(i));
    }
    BlockMesh mesh;
    if (entries.empty()) return mesh;
    if (bucket == RenderBucket::plant) {
        mesh = mesh_plants(around);
    } else {
        const std::size_t at_once = bucket == RenderBucket::glass ? 1 : entries_per_pass;
        for (std::size_t first = 0; first < entries.size(); first += at_once)
            mesh_entries(
                around,
                std::span(entries).subspan(first, std::min(at_once, entries.size() - first)),
                bucket == RenderBucket::solid ? hidden : nullptr, mesh);
    }
    if (!std::ranges::is_sorted(mesh.quads, {}, &PackedQuad::face))
        std::ranges::stable_sort(mesh.quads, {}, &PackedQuad::face);
    std::partial_sum(mesh.face_starts.begin(), mesh.face_starts.end(), mesh.face_starts.begin());
    mesh.quads.shrink_to_fit();
    return mesh;
}

}  // namespace karst
