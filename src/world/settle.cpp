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
    return boxes;
}

}  // namespace

void settle(History::Step& step, const Edit& edit, const VoxelBox& allowed,
            const ChunkSource& world, const ChunkMap& overlay, const WorldEditor& editor) {
    const MaterialTable& materials = world.materials();
    const auto has_rules = [&](Material m) { return BlockRules::apply_to(materials[m]); };
    DiffPlaces places;
    for (std::size_t i = 0; i < step.size(); ++i) places[step[i].pos] = i;
    const EditedChunks edited(step, places, world, overlay);

    // A diff's bounds may be whole rows, so they are cut down to what the edit can have changed.
    const std::vector<VoxelBox> boxes =
        unsettled_boxes(step, allowed.clipped(bounds_of(edit.region).grown(BlockRules::reach)));
    std::vector<std::vector<BlockRules::Result>> found(boxes.size());
    editor.in_parallel("reading", boxes.size(), [&](std::size_t i) {
        const VoxelBox& box = boxes[i];
        const ChunkPos pos = chunk_of(box.min);
        const auto place = places.find(pos);
        const ChunkRef old = chunk_in(overlay, world, pos);
        const bool brings_some =
            place != places.end() &&
            std::ranges::any_of(step[place->second].runs, [&](const ChangedRun<Voxel>& run) {
                return has_rules(run.after.material);
            });
        if (!brings_some && std::ranges::none_of(old->palette(), has_rules)) return;
        const RowMask marked = (brings_some ? edited.chunk(pos) : old)->mark(has_rules);
        VoxelReader before(world, &overlay), after(edited);
        const BlockRules rules(
            materials, [&](VoxelPos p) { return before.at(p); },
            [&](VoxelPos p) { return after.at(p); });
        const std::uint32_t columns =
            bits_between(box.min.x & (chunk_edge - 1), box.max.x & (chunk_edge - 1));
        VoxelBox{box.min, {box.min.x, box.max.y, box.max.z}}.for_each([&](VoxelPos row) {
            for_each_bit(marked[index_in_chunk(row) / chunk_edge] & columns, [&](int x) {
                const VoxelPos p{origin_of(pos).x + x, row.y, row.z};
                if (has_rules(after.at(p))) rules.settle(p, found[i]);
            });
        });
    });

    // A door's upper half may take the place of a plant that goes, so what goes comes first.
    std::unordered_map<ChunkPos, std::map<int, Material>, ChunkPosHash> by_chunk;
    for (const auto& results : found) {
        for (const auto [p, material] : results) {
            const bool is_stamped = edit.stamp && std::get<VoxelBox>(edit.region).contains(p) &&
                                    edit.stamp->at(p).value_or(Material::air) != Material::air;
            if (!allowed.contains(p) || (material == Material::air && is_stamped)) continue;
            Material& slot =
                by_chunk[chunk_of(p)].try_emplace(index_in_chunk(p), material).first->second;
            slot = std::max(slot, material);
        }
    }
    std::vector<ChunkDiff> whole;
    for (const auto& entry : by_chunk) whole.push_back({entry.first});
    std::ranges::sort(whole, {}, [](const ChunkDiff& diff) {
        return std::tuple(diff.pos.y, diff.pos.z, diff.pos.x);
    });
    editor.in_parallel("reading", whole.size(), [&](std::size_t i) {
        const ChunkPos pos = whole[i].pos;
        const ChunkRef old = chunk_in(overlay, world, pos), now = edited.chunk(pos);
        ChunkDiff more{pos};
        std::int64_t uncounted = 0;
        for (const auto& [index, material] : by_chunk.at(pos)) {
            const Voxel voxel = now->voxel(index, materials);
            const VoxelAttribute held = now->attributes().at(index);
            const bool is_alike = materials.plain(material) == materials.plain(voxel.material);
            // A shape that fills its voxel may hold any density, and what is left of it may not.
            const bool keeps_density =
                materials.is_cube(material) == materials.is_cube(voxel.material);
            more.note(index, voxel,
                      {material, keeps_density ? voxel.density : materials.plain_density(material)},
                      held, is_alike ? held : VoxelAttribute());
            uncounted +=
                is_alike && !materials[material].block->is_tall && old->at(index) == voxel.material
                    ? 1
                    : 0;
        }
        whole[i] = ChunkDiff::between(pos, *old, more.applied_to(*now, materials), materials);
        whole[i].voxel_count -= uncounted;
    });
    for (ChunkDiff& diff : whole) {
        const auto place = places.find(diff.pos);
        (place != places.end() ? step[place->second] : step.emplace_back()) = std::move(diff);
    }
}

}  // namespace karst
