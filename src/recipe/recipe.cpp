#include "recipe/recipe.hpp"

#include <fmt/core.h>
#include <algorithm>

#include <limits>

#include "core/embedded.hpp"
#include "core/text.hpp"
#include "formats/png.hpp"
#include "recipe/portable_source.hpp"
#include "recipe/recipe_files.hpp"
#include "recipe/recipe_looks.hpp"
#include "recipe/recipe_terrain.hpp"

namespace karst {

std::span<const EmbeddedFile> embedded_presets();

namespace {

constexpr std::size_t max_asset_bytes = std::size_t{32} << 20;
constexpr int max_texture_side = 2048;

std::int64_t read_seed(const TomlValue& value) {
    using Limits = std::numeric_limits<std::int64_t>;
    if (!value.is_text()) return value.long_integer(Limits::min(), Limits::max());
    const std::optional<std::int64_t> seed = parse_seed(value.text());
    if (!seed)
        value.fail(in_quotes(value.text()) + " is not a whole number of 64 bits",
                   "write one from -2^63 to 2^64 - 1, like seed = 42");
    return *seed;
}

SeedChoice own_or(std::optional<std::int64_t> seed) {
    return [seed](std::int64_t own) { return seed.value_or(own); };
}

Recipe compile(WorldSource source, const SeedChoice& choose_seed, const std::optional<Path>& folder,
               const FileReader& reader = {}, KnownFiles known = {}) {
    Recipe recipe{.source = std::move(source)};
    RecipeFiles assets(recipe.source, folder, reader, std::move(known));
    const auto file =
        assets.extended(std::make_unique<TomlFile>(recipe.source.recipe, recipe.source.name));
    const TomlValue root = file->root();
    root.allow_only({"extends",    "drop",       "seed",     "materials", "fields",   "biomes",
                     "terrain",    "layers",     "regions",  "lodes",     "scatter",  "prefabs",
                     "rooms",      "stains",     "treasure", "hunt",      "spawn",    "atmosphere",
                     "heightmaps", "surveys",    "blocks",   "shapes",    "drainage", "floods",
                     "places",     "settlements"});

    const auto own_seed = root.find("seed");
    recipe.own_seed = own_seed ? read_seed(*own_seed) : 0;
    recipe.source.seed = choose_seed(recipe.own_seed);

    const auto read_picture = [&](const TomlValue& value) {
        return assets.once(value, "picture", max_asset_bytes, [&] {
            return decode_png(assets.read(value, assets.path_of(value), max_asset_bytes),
                              max_texture_side, value.text(), value.where());
        });
    };
    Compiler compiler(recipe.tape, static_cast<std::uint64_t>(recipe.source.seed));
    file->evaluate = [&](const TomlValue& value) {
        const Node node = recipe.tape[compiler.compile(formula_of(value))];
        if (node.op != Op::constant)
            value.fail(
                in_quotes(value.key()) + " is one number, and this formula depends on x, y or z",
                "use fields that are the same everywhere, or read one at a point with at(FIELD, X, "
                "Z)");
        return node.value;
    };
    try {
        if (const auto fields = root.find("fields")) {
            for (const TomlValue& field : fields->entries())
                compiler.define(field.key(), formula_of(field));
        }
        if (const auto materials = root.find("materials")) {
            for (MaterialInfo& info :
                 read_material_list(*materials, read_picture, root.find("shapes")))
                recipe.materials.add(std::move(info));
        }
        if (const auto atmosphere = root.find("atmosphere"))
            recipe.atmosphere = read_atmosphere(*atmosphere);
        if (const auto blocks = root.find("blocks")) recipe.blocks.add_rules(*blocks);
        read_terrain(root, assets, compiler, recipe);
    } catch (const InputError& error) {
        const std::optional<Location>& drop = assets.dropped_at();
        if (!drop || error.where().file == drop->file) throw;
        throw InputError(error.where(), error.cause(),
                         fmt::format("{}. It may need what {}:{} drops", error.remedy(), drop->file,
                                     drop->line));
    }
    if (!folder) recipe.warnings.clear();
    recipe.files = assets.opened();
    recipe.decoded = assets.decoded();
    recipe.unnamed = assets.unread();
    recipe.source = without_local_paths(std::move(recipe.source));
    return recipe;
}

/// `files` must outlive the result.
FileReader reader_of(const FilesInMemory& files) {
    return [&files](const Path& path) {
        const auto file = std::ranges::find(files, path, [](const auto& entry) {
            return Path(asset_path(entry.first, {})).lexically_normal();
        });
        if (file == files.end())
            throw InputError({}, "it is not among the files that came with the recipe",
                             "pass it under that name");
        return file->second;
    };
}

}  // namespace

Recipe compile_recipe(WorldSource source) {
    const std::int64_t seed = source.seed;
    return compile(std::move(source), own_or(seed), std::nullopt);
}

Recipe read_recipe(std::string name, std::string text, const Path& folder,
                   std::optional<std::int64_t> seed) {
    return read_recipe(WorldSource{std::move(name), std::move(text)}, folder, seed);
}

Recipe read_recipe(WorldSource source, const Path& folder, std::optional<std::int64_t> seed) {
    if (source.generator_version == 0) source.generator_version = generator_version;
    return compile(std::move(source), own_or(seed), folder);
}

Recipe read_recipe_in_memory(std::string name, std::string text, const FilesInMemory& files,
                             std::optional<std::int64_t> seed) {
    return compile({std::move(name), std::move(text), 0, generator_version}, own_or(seed), Path(),
                   reader_of(files));
}

Recipe revise_recipe(std::string text, const KnownFiles& known, const SeedChoice& choose_seed) {
    FilesInMemory files;
    for (const auto& [path, bytes] : known.assets) files[path] = bytes.view();
    return compile({"recipe", std::move(text), 0, generator_version}, choose_seed, Path(),
                   reader_of(files), known);
}

Recipe read_recipe_with(const FileReader& reader, const Path& path,
                        std::optional<std::int64_t> seed) {
    const std::string_view text = reader(path);
    if (text.size() > Recipe::max_bytes)
        throw InputError({path}, "the recipe is longer than the limit of 1 MiB",
                         "check that this is the right file");
    return compile({path.generic_string(), std::string(text), 0, generator_version}, own_or(seed),
                   path.parent_path(), reader);
}

std::string recipe_text(const std::string& name) {
    for (const EmbeddedFile& preset : embedded_presets()) {
        if (preset.name == name) return std::string(preset.bytes);
    }
    const Path path = name;
    std::error_code ignored;
    if (!path.has_extension() && !path.has_parent_path() &&
        !std::filesystem::exists(path, ignored)) {
        throw InputError({}, "unknown preset " + in_quotes(name),
                         suggest(name, preset_names()) + ", or give a file's path");
    }
    if (const auto kind = std::filesystem::is_regular_file(path, ignored)
                              ? binary_kind(File::open(path).read_some(64))
                              : std::nullopt)
        throw InputError({path},
                         fmt::format("this is {}, and not a recipe or a saved world", *kind),
                         "make a world of a model, a heightmap or a survey with `karst import`");
    return read_file(path, Recipe::max_bytes);
}

Recipe load_recipe(const std::string& name, std::optional<std::int64_t> seed) {
    Recipe recipe = read_recipe(name, recipe_text(name), Path(name).parent_path(), seed);
    if (!is_preset(name)) recipe.files.emplace_back(name);
    return recipe;
}

std::vector<std::string_view> preset_names() {
    std::vector<std::string_view> names;
    for (const EmbeddedFile& preset : embedded_presets()) names.push_back(preset.name);
    return names;
}

bool is_preset(std::string_view name) { return std::ranges::count(preset_names(), name) > 0; }

}  // namespace karst
