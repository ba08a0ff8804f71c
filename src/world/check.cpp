#include "world/check.hpp"

#include "store/chunk_codec.hpp"
#include "store/remains.hpp"
#include "world/names.hpp"

namespace karst {
namespace {

/// Returns how many chunks it has. Throws Damage.
std::size_t verify(const Path& path, const Progress& progress) {
    WorldFile file(path, Access::read, generator_version);
    const Recipe recipe = with_materials(compile_recipe(file.source()), file.added_materials());
    std::size_t done = 0;
    for (const ChunkPos pos : file.chunk_positions()) {
        (void)file.read_chunk(pos, recipe.materials);
        progress("checking",
                 static_cast<double>(++done) / static_cast<double>(file.chunk_positions().size()));
    }
    return done;
}

/// Unset if it is lost and none is given.
std::optional<Recipe> recipe_for(const Remains& remains, const CheckOptions& options) {
    if (!remains.source && !options.recipe) return std::nullopt;
    return with_materials(
        remains.source ? compile_recipe(*remains.source)
                       : load_recipe(*options.recipe, options.seed ? options.seed : remains.seed),
        remains.others.materials);
}

}  // namespace

CheckReport check_world(const Path& path, const CheckOptions& options) {
    if (options.output) check_new_world_name(*options.output);
    CheckReport report;
    try {
        report.sound_chunks = verify(path, options.progress);
        if (!options.output) return report;
    } catch (const Damage& damage) {
        report.damage = damage.cause();
    }

    const Remains remains = gather_remains(path);
    if (!remains.seed && remains.chunks.empty() && !remains.others.clock)
        throw InputError({path}, "nothing of a Karst world is in this file",
                         "check the name, or restore it from a backup");
    if (remains.source)
        WorldFile::check_version(path.string(), "generator", remains.source->generator_version,
                                 generator_version);
    report.other_losses = remains.losses;
    if (!remains.source) report.other_losses.emplace_back("the recipe, or a file that it names");
    const std::optional<Recipe> recipe = recipe_for(remains, options);
    if (!recipe && options.output)
        throw InputError({path}, "the world's recipe is damaged, and a new world needs one",
                         "give the recipe or preset that it was made from with --recipe, and its "
                         "seed with --seed");

    std::optional<WorldFile> fresh;
    if (options.output)
        fresh.emplace(recipe.value().source).write(remains.others, recipe->materials);
    report.sound_chunks = 0;
    for (const auto& [position, bytes] : remains.chunks) {
        const ChunkPos pos{position[0], position[1], position[2]};
        std::optional<Chunk> chunk =
            bytes && recipe ? decode_chunk(*bytes, recipe->materials) : std::nullopt;
        if (recipe ? !chunk : !bytes) {
            report.lost_chunks.push_back(pos);
            continue;
        }
        if (fresh && chunk)
            fresh->write({{{pos, std::make_shared<const Chunk>(*std::move(chunk))}}},
                         recipe->materials);
        options.progress("salvaging", static_cast<double>(++report.sound_chunks) /
                                          static_cast<double>(remains.chunks.size()));
    }
    options.progress("salvaging", 1);
    if (fresh) fresh->copy_to(*options.output);
    return report;
}

}  // namespace karst
