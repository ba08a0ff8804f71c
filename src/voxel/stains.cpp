#include "voxel/stains.hpp"

#include <algorithm>

namespace karst {

AttributeRuns::AttributeRuns(const ChunkAttributes& all) {
    for (int first = 0, end = 0; first < chunk_volume; first = end) {
        while (end < chunk_volume && all[end] == all[first]) ++end;
        if (all[first] == Stain::none) continue;
        row_starts_.resize((end + chunk_edge - 1) / chunk_edge,
                           static_cast<std::uint16_t>(runs_.size()));
        runs_.push_back({static_cast<std::uint16_t>(first), static_cast<std::uint16_t>(end - first),
                         all[first]});
    }
    runs_.shrink_to_fit();
}

VoxelAttribute AttributeRuns::find(int index) const {
    const auto row = static_cast<std::size_t>(index / chunk_edge);
    if (row >= row_starts_.size()) return Stain::none;
    for (const Run& run : std::span(runs_).subspan(row_starts_[row])) {
        if (index < run.first + run.count) return index >= run.first ? run.attribute : Stain::none;
    }
    return Stain::none;
}

void AttributeRuns::unpack(ChunkAttributes& out) const {
    out.fill(Stain::none);
    for (const Run& run : runs_) std::fill_n(&out[run.first], run.count, run.attribute);
}

}  // namespace karst
