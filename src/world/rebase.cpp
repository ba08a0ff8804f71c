#include "world/rebase.hpp"

#include "core/text.hpp"
#include "terrain/generator.hpp"

namespace karst {

void PlayerChanges::read(const Recipe& recipe, const ChunkSource& world,
                         std::span<const ChunkPos> edited, const std::function<void()>& check) {
    Generator generator(recipe);
    for (const ChunkPos pos : edited.subspan(diffs_.size())) {
        const ChunkRef chunk = world.chunk(pos);
        // What flows is nobody's work, and finds its own way on the new terrain.
        ChunkDiff drying{pos};
        for (const AttributeRuns::Run& run : chunk->attributes().runs()) {
            for (int i = run.first; run.attribute.flow() && i < run.first + run.count; ++i)
                drying.note(i, chunk->voxel(i, materials_),
                            {Material::air, chunk->density(i, materials_)}, run.attribute,
                            Stain::none);
        }
        diffs_.push_back(ChunkDiff::between(pos, generator.generate(pos),
                                            drying.applied_to(*chunk, materials_), materials_));
        check();
    }
}

void PlayerChanges::lay_over(const Recipe& recipe, std::vector<PlacedChunk>& chunks,
                             const std::function<void()>& check) const {
    const MaterialTable& materials = recipe.materials;
    Generator generator(recipe);
    for (const ChunkDiff& old : std::span(diffs_).subspan(chunks.size())) {
        const Chunk untouched = generator.generate(old.pos);
        ChunkDiff diff{old.pos, {}};
        for (const ChangedRun<Voxel>& run : old.runs) {
            const std::string& name = materials_[run.after.material].name;
            const std::optional<Material> material = materials.find(name);
            const bool replaced = run.before.material != run.after.material;
            if (!material && replaced) {
                throw InputError(
                    {recipe.source.name},
                    "the world has been built in with " + in_quotes(name) +
                        ", which the recipe no longer has",
                    "put the material back, or play a copy of the recipe under another name");
            }
            for (int i = run.first; i < run.first + run.count; ++i) {
                const Voxel before = untouched.voxel(i, materials);
                // Where a surface was only nudged, the new terrain keeps its own material.
                const Material after =
                    replaced ? material.value_or(before.material) : before.material;
                const bool same_shape =
                    materials.has_smooth() &&
                    materials.shape(after) == materials_.shape(run.after.material);
                if (replaced || same_shape)
                    diff.note(
                        i, before,
                        {after, same_shape ? run.after.density : materials.plain_density(after)},
                        untouched.attributes().at(i),
                        replaced ? Stain::none : untouched.attributes().at(i));
            }
        }
        const Chunk built = diff.applied_to(untouched, materials);
        diff = {old.pos};
        for (const ChangedRun<VoxelAttribute>& run : old.attribute_runs) {
            for (int i = run.first; i < run.first + run.count; ++i) {
                if (run.after.suits(built.at(i), materials))
                    diff.note(i, {}, {}, built.attributes().at(i), run.after);
            }
        }
        chunks.push_back(
            {old.pos, std::make_shared<const Chunk>(diff.applied_to(built, materials))});
        check();
    }
}

}  // namespace karst
