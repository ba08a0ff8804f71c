#include "world/queries.hpp"

#include <xxhash.h>

#include <atomic>

#include "voxel/random.hpp"

namespace karst {
namespace {

/// A sum over the chunks of a box.
template <class Total>
struct Tally {
    Tally(const VoxelBox& box, const char* what)
        : positions(list_chunks(box, max_query_chunks, what)) {}

    std::vector<ChunkPos> positions;
    Checklist done;
    Total total{};
};

}  // namespace

std::vector<std::int64_t> count_voxels(const World& world, const VoxelBox& box,
                                       const Unfinished& unfinished) {
    auto& [positions, done, totals] =
        unfinished.state<Tally<std::vector<std::int64_t>>>(box, "a count");
    totals.resize(MaterialTable::limit);  // The owner may add some meanwhile.
    std::mutex mutex;
    world.editor().in_parallel("counting", positions.size(), done, [&](std::size_t i) {
        const ChunkRef chunk = world.chunk(positions[i]);
        const VoxelBox part = box.clipped(voxels_of(positions[i]));
        std::vector<std::int64_t> counts(chunk->palette().size());
        if (chunk->is_uniform()) {
            counts[0] = static_cast<std::int64_t>(part.volume());
        } else {
            part.for_each([&](VoxelPos p) { ++counts[chunk->entry(index_in_chunk(p))]; });
        }
        const std::lock_guard lock(mutex);
        for (std::size_t entry = 0; entry < counts.size(); ++entry) {
            totals[static_cast<std::size_t>(chunk->palette()[entry])] += counts[entry];
        }
    });
    totals.resize(world.materials().size());
    return totals;
}

// The sum, over the voxels, of a name's hash times a random odd weight for each coordinate within
// the box. A sum lets the chunks come in any order.
std::uint64_t hash_voxels(const World& world, const VoxelBox& box, const Unfinished& unfinished) {
    auto& [positions, done, total] =
        unfinished.state<Tally<std::atomic<std::uint64_t>>>(box, "a hash");
    world.editor().in_parallel("hashing", positions.size(), done, [&](std::size_t i) {
        const ChunkRef chunk = world.chunk(positions[i]);
        const VoxelBox part = box.clipped(voxels_of(positions[i]));
        std::array<std::array<std::uint64_t, chunk_edge>, 3> weights{};
        std::uint64_t all_weights = 1;
        for (int axis = 0; axis < 3; ++axis) {
            std::uint64_t axis_sum = 0;
            for (std::int32_t v = part.min[axis]; v <= part.max[axis]; ++v) {
                axis_sum += weights[axis][v & (chunk_edge - 1)] =
                    derive_seed(axis, v - box.min[axis]) | 1;
            }
            all_weights *= axis_sum;
        }
        std::vector<std::uint64_t> names;
        for (const Material material : chunk->palette()) {
            const std::string& name = world.materials()[material].name;
            names.push_back(XXH3_64bits(name.data(), name.size()));
        }
        if (chunk->is_plain()) {
            total += names[0] * all_weights;
            return;
        }
        std::uint64_t sum = 0;
        part.for_each([&](VoxelPos p) {
            const auto weight = [&](int axis) { return weights[axis][p[axis] & (chunk_edge - 1)]; };
            const unsigned entry = chunk->entry(index_in_chunk(p));
            const int unusual = chunk->densities() == nullptr
                                    ? 0
                                    : (*chunk->densities())[index_in_chunk(p)] -
                                          world.materials().plain_density(chunk->palette()[entry]);
            const auto stain = std::uint64_t{chunk->attributes().at(index_in_chunk(p)).bits()};
            sum += (names[entry] + 0x9e3779b97f4a7c15U * unusual + 0xc2b2ae3d27d4eb4fU * stain) *
                   weight(0) * (weight(1) * weight(2));
        });
        total += sum;
    });
    std::uint64_t hash = total;
    for (int axis = 0; axis < 3; ++axis) hash = derive_seed(hash, box.size(axis));
    return hash;
}

std::array<ColumnTop, chunk_area> find_tops(const World& world, std::int32_t chunk_x,
                                            std::int32_t chunk_z, std::int32_t low,
                                            std::int32_t high) {
    std::array<ColumnTop, chunk_area> tops{};
    int open_columns = chunk_area;
    ChunkPos next{chunk_x, high >> chunk_shift, chunk_z};
    for (int tries = 0; tries < 256 && open_columns > 0; ++tries) {
        const auto pos = world.chunks().skip_air(next, low >> chunk_shift);
        if (!pos) break;
        next = pos->moved(0, -1, 0);
        const ChunkRef chunk = world.chunk(*pos);
        if (chunk->is_air()) continue;
        const VoxelBox box = voxels_of(*pos);
        for (int column = 0; column < chunk_area; ++column) {
            ColumnTop& top = tops[column];
            for (std::int32_t y = std::min(high, box.max.y);
                 y >= std::max(low, box.min.y) && top.material == Material::air; --y) {
                const int index = column + (y - box.min.y) * chunk_area;
                if (chunk->at(index) == Material::air ||
                    world.materials().is_plant(chunk->at(index)))
                    continue;
                top = {y, chunk->at(index), chunk->stain(index)};
                --open_columns;
            }
        }
    }
    return tops;
}

}  // namespace karst
