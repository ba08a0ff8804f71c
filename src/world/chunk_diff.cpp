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
    Unpacked(const Chunk& chunk, const MaterialTable& materials, bool with_attributes) {
        chunk.unpack(voxels);
        chunk.unpack(densities, materials);
        if (with_attributes)
            chunk.attributes().unpack(*(attributes = std::make_unique<ChunkAttributes>()));
    }

    [[nodiscard]] Voxel voxel(int i) const { return {voxels[i], densities[i]}; }
    [[nodiscard]] VoxelAttribute attribute(int i) const {
        return attributes ? (*attributes)[i] : Stain::none;
    }
    [[nodiscard]] bool has_row_of(const Unpacked& other, int first) const {
        const auto same = [&](const auto& a, const auto& b) {
            return std::memcmp(&a[first], &b[first], chunk_edge * sizeof a[0]) == 0;
        };
        return same(voxels, other.voxels) && same(densities, other.densities) &&
               (!attributes || same(*attributes, *other.attributes));
    }

    ChunkVoxels voxels;
    ChunkDensities densities;
    std::unique_ptr<ChunkAttributes> attributes;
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
    const bool with_attributes = !from.attributes().empty() || !to.attributes().empty();
    const Unpacked before(from, materials, with_attributes), after(to, materials, with_attributes);
    ChunkDiff diff{pos};
    for (int first = 0; first < chunk_volume; first += chunk_edge) {
        if (before.has_row_of(after, first)) continue;
        for (int i = first; i < first + chunk_edge; ++i)
            diff.note(i, before.voxel(i), after.voxel(i), before.attribute(i), after.attribute(i));
    }
    return diff;
}

ChunkDiff ChunkDiff::still_holding(const Chunk& chunk, std::span<const ChunkDiff> later,
                                   const MaterialTable& materials) const {
    std::bitset<chunk_volume> replaced, overwritten;
    for (const ChunkDiff& other : later) {
        for (const ChangedRun<Voxel>& run : other.runs) {
            if (materials.plain(run.before.material) == materials.plain(run.after.material))
                continue;
            for (int i = 0; i < run.count; ++i) replaced.set(run.first + i);
        }
        for (const ChangedRun<VoxelAttribute>& run : other.attribute_runs) {
            for (int i = 0; i < run.count; ++i) overwritten.set(run.first + i);
        }
    }
    const auto voxels = net_changes(runs);
    const auto attributes = net_changes(attribute_runs);
    ChunkDiff diff{pos};
    for (int i = 0; i < chunk_volume; ++i) {
        const auto& voxel = voxels[i];
        const auto& attribute = attributes[i];
        if ((!voxel && !attribute) || replaced[i]) continue;
        const Voxel now = chunk.voxel(i, materials);
        const VoxelAttribute held = chunk.attributes().at(i);
        const bool swaps = voxel && voxel->first.material != voxel->second.material;
        // Liquid that flows comes and goes by itself, so it counts as air.
        const bool was_vacant = voxel && (voxel->first.material == Material::air ||
                                          (attribute && attribute->first.flow()) ||
                                          (!swaps && !materials.is_solid(voxel->first.material)));
        // A fence that has joined another since, or a door that was opened, is still the same one.
        if (voxel && materials.plain(voxel->first.material) != materials.plain(now.material) &&
            !(was_vacant && (now.material == Material::air || held.flow())))
            continue;
        const Voxel next = swaps ? voxel->second
                           : voxel && voxel->first.density == now.density
                               ? Voxel{now.material, voxel->second.density}
                               : now;
        const bool restores = attribute &&
                              (swaps || (attribute->first == held && !overwritten[i])) &&
                              attribute->second.suits(next.material, materials);
        const bool is_alike = materials.plain(next.material) == materials.plain(now.material);
        diff.note(i, now, next, held,
                  restores                              ? attribute->second
                  : swaps && (!is_alike || held.flow()) ? Stain::none
                                                        : held);
    }
    return diff;
}

void ChunkDiff::note(int index, Voxel before, Voxel after, VoxelAttribute attribute_before,
                     VoxelAttribute attribute_after) {
    extend(runs, index, before, after);
    extend(attribute_runs, index, attribute_before, attribute_after);
    voxel_count += before.material != after.material || attribute_before != attribute_after ? 1 : 0;
}

void ChunkDiff::append(const ChunkDiff& later) {
    runs.insert(runs.end(), later.runs.begin(), later.runs.end());
    attribute_runs.insert(attribute_runs.end(), later.attribute_runs.begin(),
                          later.attribute_runs.end());
    voxel_count += later.voxel_count;
}

void ChunkDiff::invert() {
    reverse(runs);
    reverse(attribute_runs);
}

bool ChunkDiff::moves_rock(const MaterialTable& materials) const {
    return materials.has_smooth() && std::ranges::any_of(runs, [&](const ChangedRun<Voxel>& run) {
               return run.before.density != run.after.density ||
                      materials.hides_faces(run.before.material) !=
                          materials.hides_faces(run.after.material) ||
                      materials.is_smooth(run.before.material) ||
                      materials.is_smooth(run.after.material);
           });
}

bool ChunkDiff::changes_flow() const {
    return std::ranges::any_of(attribute_runs, [](const ChangedRun<VoxelAttribute>& run) {
        return run.before.is_of_liquid() || run.after.is_of_liquid();
    });
}

VoxelBox ChunkDiff::bounds() const { return bounds_of(runs, pos); }
VoxelBox ChunkDiff::attribute_bounds() const { return bounds_of(attribute_runs, pos); }

Chunk ChunkDiff::applied_to(const Chunk& chunk, const MaterialTable& materials) const {
    Chunk edited = chunk.with_runs(runs, materials);
    if (attribute_runs.empty()) return std::move(edited).with_attributes(chunk.attributes());
    ChunkAttributes attributes;
    chunk.attributes().unpack(attributes);
    for (const auto& run : attribute_runs)
        std::fill_n(&attributes[run.first], run.count, run.after);
    return std::move(edited).with_attributes(AttributeRuns(attributes));
}

}  // namespace karst
