#include "terrain/recipe.hpp"

#include <fmt/core.h>
#include <algorithm>

#include <limits>

#include "core/embedded.hpp"
#include "core/text.hpp"
#include "terrain/recipe_looks.hpp"
#include "terrain/recipe_terrain.hpp"

namespace karst {

std::span<const EmbeddedFile> embedded_presets();

namespace {

constexpr std::size_t max_asset_bytes = std::size_t{32} << 20;

/// The files that a recipe names, which its world keeps.
class Assets {
public:
    /// With no `folder`, the source must hold every asset already.
    Assets(WorldSource& source, std::optional<Path> folder)
        : source_(source), folder_(std::move(folder)) {}

    /// From the folder of the file that holds the value.
    [[nodiscard]] std::string path_of(const TomlValue& value) const {
        const auto base = bases_.find(value.where().file);
        return base == bases_.end()
                   ? value.text()
                   : (base->second.parent_path() / value.text()).lexically_normal().string();
    }

    std::string_view read(const TomlValue& value, const std::string& path, std::size_t limit) {
        if (source_.assets.contains(path)) return source_.assets[path];
        if (!folder_)
            value.fail(in_quotes(path) + " is missing from the world",
                       "restore the world from a backup");
        try {
            return source_.assets[path] =
                       is_preset(path) ? recipe_text(path) : read_file(*folder_ / path, limit);
        } catch (const InputError& error) {
            value.fail(in_quotes(path) + ": " + error.cause(),
                       error.remedy() + "; paths start at the recipe's folder");
        }
    }

    /// Lays `file` over the recipe that it extends, if any, and so on down.
    std::unique_ptr<TomlFile> extended(std::unique_ptr<TomlFile> file) {
        const auto extends = file->root().find("extends"), drop = file->root().find("drop");
        if (!extends) {
            if (drop)
                drop->fail("there is nothing to drop from",
                           R"(add extends = "NAME", or leave this out)");
            return file;
        }
        const std::string given = extends->text();
        const bool is_file = Path(given).has_extension() || Path(given).has_parent_path();
        if (folder_ && !is_file && !is_preset(given))
            extends->fail("unknown preset " + in_quotes(given),
                          suggest(given, preset_names()) + ", or give a file's path");
        const std::string path = is_file ? path_of(*extends) : given;
        std::string name =
            is_file ? (Path(source_.name).parent_path() / path).lexically_normal().string()
                    : given + " (preset)";
        if (name == source_.name || !bases_.emplace(name, path).second)
            extends->fail("the recipes extend each other in a ring", "take one of the links out");
        if (bases_.size() > Recipe::max_bases)
            extends->fail(
                fmt::format("recipes extend others past the limit of {} deep", Recipe::max_bases),
                "merge some of them");
        auto base = extended(
            std::make_unique<TomlFile>(read(*extends, path, Recipe::max_bytes), std::move(name)));
        for (const TomlValue& part : drop ? drop->items() : std::vector<TomlValue>()) {
            if (const auto known = base->erase(part.text()))
                part.fail(fmt::format("{} has no {}", in_quotes(given), in_quotes(part.text())),
                          known->empty() ? "drop the key that holds it"
                                         : suggest(part.text(), {known->begin(), known->end()}));
            dropped_at = part.where();
        }
        file->erase("extends");
        file->erase("drop");
        base->overlay(*file, {"layers", "biomes"});
        return base;
    }

    std::optional<Location> dropped_at;  ///< The last of the outermost recipe that drops anything.

private:
    WorldSource& source_;
    std::optional<Path> folder_;
    std::map<std::string, Path> bases_;  ///< By their names in messages.
};

Recipe compile(WorldSource source, std::optional<std::int64_t> seed,
               const std::optional<Path>& folder) {
    Recipe recipe{.source = std::move(source)};
    Assets assets(recipe.source, folder);
    const auto file =
        assets.extended(std::make_unique<TomlFile>(recipe.source.recipe, recipe.source.name));
    const TomlValue root = file->root();
    root.allow_only({"extends", "drop", "seed", "materials", "fields", "biomes", "terrain",
                     "layers", "regions", "lodes", "scatter", "prefabs", "rooms", "stains",
                     "treasure", "hunt", "spawn", "atmosphere"});

    using Limits = std::numeric_limits<std::int64_t>;
    const auto own_seed = root.find("seed");
    recipe.source.seed =
        seed.value_or(own_seed ? own_seed->long_integer(Limits::min(), Limits::max()) : 0);

    const auto read_asset = [&](const TomlValue& value) {
        return assets.read(value, assets.path_of(value), max_asset_bytes);
    };
    try {
        if (const auto materials = root.find("materials"))
            recipe.materials = read_materials(*materials, read_asset);
        if (const auto atmosphere = root.find("atmosphere"))
            recipe.atmosphere = read_atmosphere(*atmosphere);
        read_terrain(root, recipe);
    } catch (const InputError& error) {
        const std::optional<Location>& drop = assets.dropped_at;
        if (!drop || error.where().file == drop->file) throw;
        throw InputError(error.where(), error.cause(),
                         fmt::format("{}. It may need what {}:{} drops", error.remedy(), drop->file,
                                     drop->line));
    }
    return recipe;
}

}  // namespace

Recipe compile_recipe(WorldSource source) {
    const std::int64_t seed = source.seed;
    return compile(std::move(source), seed, std::nullopt);
}

Recipe read_recipe(std::string name, std::string text, const Path& folder,
                   std::optional<std::int64_t> seed) {
    return compile({.name = std::move(name),
                    .recipe = std::move(text),
                    .generator_version = generator_version},
                   seed, folder);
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
    return read_file(path, Recipe::max_bytes);
}

Recipe load_recipe(const std::string& name, std::optional<std::int64_t> seed) {
    return read_recipe(name, recipe_text(name), Path(name).parent_path(), seed);
}

std::vector<std::string_view> preset_names() {
    std::vector<std::string_view> names;
    for (const EmbeddedFile& preset : embedded_presets()) names.push_back(preset.name);
    return names;
}

bool is_preset(std::string_view name) { return std::ranges::count(preset_names(), name) > 0; }

}  // namespace karst
