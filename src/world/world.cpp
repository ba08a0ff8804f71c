#include "world/world.hpp"

#include "recipe/recipe_looks.hpp"
#include "store/checksums.hpp"

namespace karst {

Recipe with_materials(Recipe recipe, std::span<const MaterialText> added) {
    for (MaterialInfo& info : read_additions(added, recipe.materials))
        recipe.materials.add(std::move(info));
    return recipe;
}

std::uint64_t World::fingerprint_of(const WorldSource& source, const Unfinished& unfinished) {
    const std::string version = std::to_string(source.generator_version);
    std::vector<std::string_view> parts{source.recipe, version};
    for (const auto& [name, bytes] : source.assets) parts.push_back(bytes.view());
    return static_cast<std::uint64_t>(checksum_in_steps(parts, source.seed, unfinished));
}

World::World(Recipe recipe, ThreadPool& jobs, WorldOptions options)
    : jobs_(jobs), options_(std::move(options)), file_(recipe.source), recipe_(std::move(recipe)) {
    for (const Warning& warning : recipe_.warnings) warnings_.add(warning);
}

World::World(const Path& path, Access access, ThreadPool& jobs, WorldOptions options)
    : jobs_(jobs),
      options_(std::move(options)),
      file_(path, access, generator_version),
      recipe_(with_materials(compile_recipe(file_.source()), file_.added_materials())) {
    // A world of release 0.1 may name its owner's folders, which compiling has taken out.
    if (access == Access::write && recipe_.source != file_.source())
        file_.write({}, materials(), &recipe_.source);
}

void World::follow(Authority& server, const SavedPlayer& start) {
    authority_ = &server;
    start_ = start;
    simulation_.stop_liquids();
}

void World::adopt_chunks(const ChunkMap& chunks, bool is_snapshot) {
    editor_.adopt(chunks);
    local_.expect_foreign_edits();
    if (is_snapshot) local_.forget_history("a snapshot has been loaded since");
}

void World::adopt_materials(std::span<const MaterialText> texts) {
    for (MaterialInfo& info : read_additions(texts, materials())) {
        saver_.put_material(
            added_.emplace_back(*std::ranges::find(texts, info.name, &MaterialText::name)));
        recipe_.materials.add(std::move(info));
    }
}

std::function<void(RecipeChange&)> World::rebaser() const {
    const std::uint64_t revision = chunks_.revision();
    return [this, revision, added = added_, positions = chunks_.edited(),
            known = changes_revision_ == revision ? changes_ : nullptr](RecipeChange& change) {
        const bool has_resumed = change.changes != nullptr;
        if (!has_resumed)
            change = {with_materials(std::move(change.recipe), added),
                      known ? known : std::make_shared<PlayerChanges>(materials()),
                      {},
                      revision};
        change.fingerprint = fingerprint_of(change.recipe.source, change.fingerprinting);
        const auto check = [this, has_resumed] {
            editor_.check_interruption();
            checkpoint_in_loop(has_resumed);
        };
        if (!known) {
            change.changes->read(recipe_, *this, positions, check);
            if (const std::vector<ChunkPos> lost = chunks_.damaged(); !lost.empty())
                throw Damage({}, damage_warning(lost[0]).cause, damage_warning(lost[0]).remedy);
        }
        change.changes->lay_over(change.recipe, change.chunks, check);
    };
}

void World::change_recipe(RecipeChange change) {
    cancel_planning();
    if (change.revision != chunks_.revision()) change.changes = nullptr;
    if (!change.changes) rebaser()(change);
    Recipe recipe = with_materials(std::move(change.recipe), added_);
    changes_ = std::move(change.changes);
    changes_revision_ = change.revision;
    lighting_.clear();
    chunks_.clear();
    saver_.put_recipe(recipe_.source, change.chunks, [&] { std::swap(recipe_, recipe); });
    // The old one's regions take a while to free.
    jobs_.submit("free recipe", Priority::urgent,
                 [old = std::make_shared<Recipe>(std::move(recipe))] {});
    fingerprint_ = change.fingerprint;
    local_.forget_history("the recipe has changed since");
    simulation_.forget_washed();
    for (const Warning& warning : recipe_.warnings) warnings_.add(warning);
    std::vector<VoxelBox> boxes;
    for (const ChunkPos pos : chunks_.edited()) boxes.push_back(voxels_of(pos));
    simulation_.disturb(boxes);
}

}  // namespace karst
