#include "voxel/volume.hpp"

namespace karst {

std::vector<ChunkPos> Volume::filled() const {
    std::vector<ChunkPos> positions;
    for (const auto& entry : chunks_) positions.push_back(entry.first);
    std::ranges::sort(positions, {}, [](ChunkPos pos) { return std::array{pos.x, pos.z, pos.y}; });
    return positions;
}

std::vector<std::int64_t> Volume::counts(std::size_t range) const {
    std::vector<std::int64_t> totals(range);
    ChunkVoxels values;
    for (const auto& entry : chunks_) {
        entry.second.unpack(values);
        for (const Material value : values) {
            if (value != Material::air) ++totals[static_cast<Value>(value)];
        }
    }
    return totals;
}

std::vector<bool> Volume::present(std::size_t range) const {
    std::vector<bool> found(range);
    for (const auto& entry : chunks_) {
        for (const Material value : entry.second.palette()) {
            if (value != Material::air) found[static_cast<Value>(value)] = true;
        }
    }
    return found;
}

Volume::Cell Volume::cell(VoxelPos p) const {
    const Chunk* chunk = find(chunk_of(p));
    if (chunk == nullptr) return {};
    const int index = index_in_chunk(p);
    return {static_cast<Value>(chunk->at(index)),
            chunk->densities() != nullptr ? (*chunk->densities())[index] : Cell::plain,
            chunk->attributes().at(index)};
}

void Volume::fill_cells(ChunkPos pos, const std::function<Cell(VoxelPos)>& cell) {
    ChunkDensities densities;
    densities.fill(Cell::plain);
    const auto attributes = std::make_unique<ChunkAttributes>();
    bool has_densities = false;
    fill(pos, [&](VoxelPos p) {
        const Cell one = cell(p);
        densities[index_in_chunk(p)] = one.density;
        (*attributes)[index_in_chunk(p)] = one.attribute;
        has_densities = has_densities || one.density != Cell::plain;
        return one.value;
    });
    const auto filled = chunks_.find(pos);
    if (filled == chunks_.end()) return;
    Chunk chunk = std::move(filled->second).with_attributes(AttributeRuns(*attributes));
    filled->second = has_densities ? std::move(chunk).with_densities(densities) : std::move(chunk);
}

}  // namespace karst
