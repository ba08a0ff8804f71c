#include "world/settle.hpp"

#include "voxel/block_rules.hpp"
#include "world/world_editor.hpp"

namespace karst {
namespace {

using DiffPlaces = std::unordered_map<ChunkPos, std::size_t, ChunkPosHash>;

/// The world as the diffs would leave it. A chunk is made when it is first read, by any thread.
class EditedChunks final : public ChunkSource {
public:
    EditedChunks(const History::Step& step, const DiffPlaces& places, const ChunkSource& world,
                 const ChunkMap& overlay)
        : step_(step), places_(places), world_(world), overlay_(overlay), made_(step.size()) {}

    [[nodiscard]] const MaterialTable& materials() const override { return world_.materials(); }
    [[nodiscard]] ChunkRef chunk(ChunkPos pos) const override {
        const auto place = places_.find(pos);
        if (place == places_.end()) return chunk_in(overlay_, world_, pos);
        Made& made = made_[place->second];
        const std::lock_guard lock(made.mutex);
        if (!made.chunk)
            made.chunk = std::make_shared<const Chunk>(
                step_[place->second].applied_to(*chunk_in(overlay_, world_, pos), materials()));
        return made.chunk;
    }

private:
    struct Made {
        std::mutex mutex;
        ChunkRef chunk;
    };
    const History::Step& step_;
    const DiffPlaces& places_;
    const ChunkSource& world_;
    const ChunkMap& overlay_;
    mutable std::vector<Made> made_;
};

/// For each chunk, a box round the voxels that a change of material is near.
std::vector<VoxelBox> unsettled_boxes(const History::Step& step, const VoxelBox& allowed) {
    std::unordered_map<ChunkPos, VoxelBox, ChunkPosHash> by_chunk;
    for (const ChunkDiff& diff : step) {
        if (diff.runs.empty()) continue;
        const VoxelBox near = diff.bounds().grown(BlockRules::reach).clipped(allowed);
        chunks_of(near).for_each([&](ChunkPos pos) {
            VoxelBox& box = by_chunk.try_emplace(pos, VoxelBox::nothing()).first->second;
            box = box.joined(near.clipped(voxels_of(pos)));
        });
    }
    std::vector<VoxelBox> boxes;
    for (const auto& entry : by_chunk) {
        if (!entry.second.empty()) boxes.push_back(entry.second);
    }
    std::ranges::sort(boxes, {}, [](const VoxelBox& box) {
        const ChunkPos pos = chunk_of(box.min);
        return std::tuple(pos.y, pos.z, pos.x);
    });
    return boxes;
}

/// From the chunk before the edit, `old`, to the one after it, `now`, with the results laid over.
ChunkDiff diff_with(const std::vector<BlockRules::Result>& results, ChunkPos pos, const Chunk& old,
                    const Chunk& now, const MaterialTable& materials) {
    // A door's upper half may take the place of a plant that goes, so air yields.
    std::vector<std::optional<Material>> settled(chunk_volume);
    for (const auto [p, material] : results) {
        std::optional<Material>& slot = settled[index_in_chunk(p)];
        slot = std::max(slot.value_or(Material::air), material);
    }
    ChunkDiff more{pos};
    std::int64_t uncounted = 0;
    for (int index = 0; index < chunk_volume; ++index) {
        const std::optional<Material> result = settled[index];
        if (!result) continue;
        const Material material = *result;
        const Voxel voxel = now.voxel(index, materials);
        const VoxelAttribute held = now.attributes().at(index);
        const bool is_alike = materials.plain(material) == materials.plain(voxel.material);
        // A shape that fills its voxel may hold any density, and what is left of it may not.
        const bool keeps_density = materials.is_cube(material) == materials.is_cube(voxel.material);
        more.note(index, voxel,
                  {material, keeps_density ? voxel.density : materials.plain_density(material)},
                  held, is_alike ? held : VoxelAttribute());
        if (is_alike && !materials[material].block->is_tall && old.at(index) == voxel.material)
            ++uncounted;
    }
    ChunkDiff whole = ChunkDiff::between(pos, old, more.applied_to(now, materials), materials);
    whole.voxel_count -= uncounted;
    return whole;
}

}  // namespace

void settle(History::Step& step, const Edit& edit, const VoxelBox& allowed,
            const ChunkSource& world, const ChunkMap& overlay, const WorldEditor& editor,
            const Unfinished& unfinished) {
    struct Settling {
        Settling(const History::Step& diffs, const VoxelBox& within)
            : boxes(unsettled_boxes(diffs, within)), whole(boxes.size()) {
            for (std::size_t i = 0; i < diffs.size(); ++i) places[diffs[i].pos] = i;
        }

        DiffPlaces places;
        std::vector<VoxelBox> boxes;
        std::vector<std::optional<ChunkDiff>> whole;  ///< For each box.
        Checklist done;
    };
    // A diff's bounds may be whole rows, so they are cut down to what the edit can have changed.
    auto& [places, boxes, whole, done] = unfinished.state<Settling>(
        step, allowed.clipped(bounds_of(edit.region).grown(BlockRules::reach)));
    const MaterialTable& materials = world.materials();
    const auto has_rules = [&](Material m) { return BlockRules::apply_to(materials[m]); };
    const EditedChunks edited(step, places, world, overlay);
    const auto marked_in = [&](ChunkPos pos) -> std::optional<RowMask> {
        const auto place = places.find(pos);
        if (place != places.end() &&
            std::ranges::any_of(step[place->second].runs, [&](const ChangedRun<Voxel>& run) {
                return has_rules(run.after.material);
            }))
            return edited.chunk(pos)->mark(has_rules);
        const ChunkRef old = chunk_in(overlay, world, pos);
        if (std::ranges::none_of(old->palette(), has_rules)) return std::nullopt;
        return old->mark(has_rules);
    };

    // Each chunk is finished by itself, so memory follows the threads and not the edit.
    editor.in_parallel("reading", boxes.size(), done, [&](std::size_t i) {
        const ChunkPos pos = chunk_of(boxes[i].min);
        VoxelReader before(world, &overlay), after(edited);
        const BlockRules rules(
            materials, [&](VoxelPos p) { return before.at(p); },
            [&](VoxelPos p) { return after.at(p); });
        std::vector<BlockRules::Result> results;
        const auto settle_in = [&](const VoxelBox& box) {
            const std::optional<RowMask> marked = marked_in(chunk_of(box.min));
            if (!marked) return;
            const std::uint32_t columns =
                bits_between(box.min.x & (chunk_edge - 1), box.max.x & (chunk_edge - 1));
            VoxelBox{box.min, {box.min.x, box.max.y, box.max.z}}.for_each([&](VoxelPos row) {
                for_each_bit((*marked)[index_in_chunk(row) / chunk_edge] & columns, [&](int x) {
                    const VoxelPos p{origin_of(pos).x + x, row.y, row.z};
                    if (has_rules(after.at(p))) rules.settle(p, results);
                });
            });
        };
        settle_in(boxes[i]);
        // A new door in the chunk below has its upper half in this one.
        VoxelBox below = boxes[i].moved({0, -1, 0});
        below.max.y = below.min.y;
        if (chunk_of(below.min) != pos && places.contains(chunk_of(below.min))) settle_in(below);

        std::erase_if(results, [&](const BlockRules::Result& result) {
            const VoxelPos p = result.voxel;
            return chunk_of(p) != pos || !allowed.contains(p) ||
                   (result.material == Material::air && edit.stamp &&
                    std::get<VoxelBox>(edit.region).contains(p) &&
                    edit.stamp->at(p).value_or(Material::air) != Material::air);
        });
        if (!results.empty())
            whole[i] = diff_with(results, pos, *chunk_in(overlay, world, pos), *edited.chunk(pos),
                                 materials);
    });
    for (std::optional<ChunkDiff>& diff : whole) {
        if (!diff) continue;
        const auto place = places.find(diff->pos);
        (place != places.end() ? step[place->second] : step.emplace_back()) = std::move(*diff);
    }
}

}  // namespace karst
