#include "core/volume.hpp"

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

}  // namespace karst
