#include "world/chunk_diff.hpp"

#include <algorithm>
#include <bitset>
#include <cstring>
#include <optional>

namespace karst {
namespace {

template <class Value>
void extend(std::vector<ChangedRun<Value>>& runs, int index, Value before, Value after) {
    if (before == after) return;
    ChangedRun<Value>* last = runs.empty() ? nullptr : &runs.back();
    if (last != nullptr && last->before == before && last->after == after &&
        last->first + last->count == index) {
        ++last->count;
    } else {
        runs.push_back({static_cast<std::uint16_t>(index), 1, before, after});
    }
}

template <class Value>
VoxelBox bounds_of(const std::vector<ChangedRun<Value>>& runs, ChunkPos pos) {
    const auto voxel = [&](int index) {
        return origin_of(pos).moved(index % chunk_edge, index / chunk_area,
                                    index / chunk_edge % chunk_edge);
    };
    VoxelBox box = VoxelBox::nothing();
    const VoxelBox whole = voxels_of(pos);
    for (const ChangedRun<Value>& run : runs) {
        const VoxelPos first = voxel(run.first), last = voxel(run.first + run.count - 1);
        const bool one_row = first.y == last.y && first.z == last.z;
        box = box.joined(one_row ? VoxelBox{first, last}
                                 : VoxelBox{{whole.min.x, first.y, whole.min.z},
                                            {whole.max.x, last.y, whole.max.z}});
    }
    return box;
}

template <class Value>
void reverse(std::vector<ChangedRun<Value>>& runs) {
    std::ranges::reverse(runs);
    for (ChangedRun<Value>& run : runs) std::swap(run.before, run.after);
}

/// A chunk's voxels as arrays.
struct Unpacked {
    Unpacked(const Chunk& chunk, const MaterialTable& materials, bool with_stains) {
        chunk.unpack(voxels);
        chunk.unpack(densities, materials);
        if (with_stains) chunk.stains().unpack(*(stains = std::make_unique<ChunkStains>()));
    }

    [[nodiscard]] Voxel voxel(int i) const { return {voxels[i], densities[i]}; }
    [[nodiscard]] Stain stain(int i) const { return stains ? (*stains)[i] : Stain::none; }
    [[nodiscard]] bool has_row_of(const Unpacked& other, int first) const {
        const auto same = [&](const auto& a, const auto& b) {
            return std::memcmp(&a[first], &b[first], chunk_edge * sizeof a[0]) == 0;
        };
        return same(voxels, other.voxels) && same(densities, other.densities) &&
               (!stains || same(*stains, *other.stains));
    }

    ChunkVoxels voxels;
    ChunkDensities densities;
    std::unique_ptr<ChunkStains> stains;
};

/// For each voxel, what the first of its runs expects and what the last leaves.
template <class Value>
std::vector<std::optional<std::pair<Value, Value>>> net_changes(
    const std::vector<ChangedRun<Value>>& runs) {
    std::vector<std::optional<std::pair<Value, Value>>> changes(chunk_volume);
    for (const ChangedRun<Value>& run : runs) {
        for (auto& change : std::span(changes).subspan(run.first, run.count))
            change = std::pair(change ? change->first : run.before, run.after);
    }
    return changes;
}

}  // namespace

ChunkDiff ChunkDiff::between(ChunkPos pos, const Chunk& from, const Chunk& to,
                             const MaterialTable& materials) {
    const bool with_stains = !from.stains().empty() || !to.stains().empty();
    const Unpacked before(from, materials, with_stains), after(to, materials, with_stains);
    ChunkDiff diff{pos};
    for (int first = 0; first < chunk_volume; first += chunk_edge) {
        if (before.has_row_of(after, first)) continue;
        for (int i = first; i < first + chunk_edge; ++i)
            diff.note(i, before.voxel(i), after.voxel(i), before.stain(i), after.stain(i));
    }
    return diff;
}

ChunkDiff ChunkDiff::still_holding(const Chunk& chunk, std::span<const ChunkDiff> later,
                                   const MaterialTable& materials) const {
    std::bitset<chunk_volume> replaced, restained;
    for (const ChunkDiff& other : later) {
        for (const ChangedRun<Voxel>& run : other.runs) {
            for (int i = 0; i < run.count && run.before.material != run.after.material; ++i)
                replaced.set(run.first + i);
        }
        for (const ChangedRun<Stain>& run : other.stain_runs) {
            for (int i = 0; i < run.count; ++i) restained.set(run.first + i);
        }
    }
    const auto voxels = net_changes(runs);
    const auto stains = net_changes(stain_runs);
    ChunkDiff diff{pos};
    for (int i = 0; i < chunk_volume; ++i) {
        const auto& voxel = voxels[i];
        const auto& stain = stains[i];
        if ((!voxel && !stain) || replaced[i]) continue;
        const Voxel now = chunk.voxel(i, materials);
        const Stain tint = chunk.stains().at(i);
        const bool swaps = voxel && voxel->first.material != voxel->second.material;
        // Liquid that flows comes and goes by itself, so it counts as air.
        const bool was_vacant =
            voxel && (voxel->first.material == Material::air || (stain && is_flow(stain->first)) ||
                      (!swaps && !materials.is_solid(voxel->first.material)));
        if (voxel && voxel->first.material != now.material &&
            !(was_vacant && (now.material == Material::air || is_flow(tint))))
            continue;
        const Voxel next = swaps ? voxel->second
                           : voxel && voxel->first.density == now.density
                               ? Voxel{now.material, voxel->second.density}
                               : now;
        const bool restores = stain && (swaps || (stain->first == tint && !restained[i])) &&
                              suits(stain->second, next.material, materials);
        diff.note(i, now, next, tint, restores ? stain->second : swaps ? Stain::none : tint);
    }
    return diff;
}

void ChunkDiff::note(int index, Voxel before, Voxel after, Stain stain_before, Stain stain_after) {
    extend(runs, index, before, after);
    extend(stain_runs, index, stain_before, stain_after);
    voxel_count += before.material != after.material || stain_before != stain_after ? 1 : 0;
}

void ChunkDiff::append(const ChunkDiff& later) {
    runs.insert(runs.end(), later.runs.begin(), later.runs.end());
    stain_runs.insert(stain_runs.end(), later.stain_runs.begin(), later.stain_runs.end());
    voxel_count += later.voxel_count;
}

void ChunkDiff::invert() {
    reverse(runs);
    reverse(stain_runs);
}

bool ChunkDiff::moves_rock(const MaterialTable& materials) const {
    return materials.has_smooth() && std::ranges::any_of(runs, [&](const ChangedRun<Voxel>& run) {
               return run.before.density != run.after.density ||
                      (materials.finish(run.before.material) == Finish::solid) !=
                          (materials.finish(run.after.material) == Finish::solid) ||
                      materials.is_smooth(run.before.material) ||
                      materials.is_smooth(run.after.material);
           });
}

bool ChunkDiff::changes_flow() const {
    return std::ranges::any_of(stain_runs, [](const ChangedRun<Stain>& run) {
        return is_flow(run.before) || is_flow(run.after);
    });
}

VoxelBox ChunkDiff::bounds() const { return bounds_of(runs, pos); }
VoxelBox ChunkDiff::stain_bounds() const { return bounds_of(stain_runs, pos); }

Chunk ChunkDiff::applied_to(const Chunk& chunk, const MaterialTable& materials) const {
    Chunk edited = chunk.with_runs(runs, materials);
    if (stain_runs.empty()) return std::move(edited).with_stains(chunk.stains());
    ChunkStains stains;
    chunk.stains().unpack(stains);
    for (const auto& run : stain_runs) std::fill_n(&stains[run.first], run.count, run.after);
    return std::move(edited).with_stains(Stains(stains));
}

}  // namespace karst
