#include "recipe/recipe_files.hpp"

#include <fmt/core.h>

#include "core/text.hpp"

namespace karst {

constexpr std::string_view preset_mark = " (preset)";

// A saved world finds its files by this, so it must not differ between systems.
std::string asset_path(std::string typed, const std::optional<Path>& base) {
    std::ranges::replace(typed, '\\', '/');
    if (!base || typed.starts_with('/') || typed.find(':') == 1) return typed;
    return (base->parent_path() / typed).lexically_normal().generic_string();
}

bool is_path(std::string_view base) { return base.find_first_of("./\\") != std::string::npos; }

bool is_in_preset(const Location& where) { return where.file.ends_with(preset_mark); }

std::string RecipeFiles::path_of(const TomlValue& value) const {
    const auto base = bases_.find(value.where().file);
    return asset_path(value.text(),
                      base != bases_.end() ? std::optional(base->second) : std::nullopt);
}

std::string_view RecipeFiles::read(const TomlValue& value, const std::string& path,
                                   std::size_t limit) {
    unread_.erase(path);
    if (source_.assets.contains(path)) return source_.assets.at(path).view();
    if (!folder_)
        value.fail(in_quotes(path) + " is missing from the world",
                   "restore the world from a backup");
    try {
        return source_.assets.emplace(path, fetch(path, limit)).first->second.view();
    } catch (const InputError& error) {
        value.fail(in_quotes(path) + ": " + error.cause(),
                   error.remedy() + "; paths start at the recipe's folder");
    }
}

FileBytes RecipeFiles::fetch(const std::string& path, std::size_t limit) {
    if (is_preset(path)) return FileBytes(recipe_text(path));
    const Path whole = folder_.value() / path;
    if (!reader_) return FileBytes(read_file(opened_.emplace_back(whole), limit));
    const std::string_view bytes = reader_(whole.lexically_normal());
    if (bytes.size() > limit)
        throw InputError({}, fmt::format("it is larger than the limit of {} MiB", limit >> 20),
                         "use a smaller file");
    for (const auto& known : known_.assets) {
        if (known.second.view().data() == bytes.data()) return known.second;
    }
    return FileBytes(bytes);
}

const BlockTable& RecipeFiles::kept_blocks() {
    unread_.erase(kept_blocks_name);
    const std::string_view text =
        source_.assets.try_emplace(kept_blocks_name, built_in_blocks()).first->second.view();
    return *shared(text == built_in_blocks() ? "blocks" : "older blocks", [&] {
        BlockTable blocks;
        blocks.add_file(text, "the built-in blocks");
        return blocks;
    });
}

std::unique_ptr<TomlFile> RecipeFiles::extended(std::unique_ptr<TomlFile> file) {
    const auto extends = file->root().find("extends"), drop = file->root().find("drop");
    if (!extends) {
        if (drop)
            drop->fail("there is nothing to drop from",
                       R"(add extends = "NAME", or leave this out)");
        return file;
    }
    const std::string given = extends->text();
    const bool is_file = is_path(given);
    if (folder_ && !is_file && !is_preset(given))
        extends->fail("unknown preset " + in_quotes(given),
                      suggest(given, preset_names()) + ", or give a file's path");
    const std::string path = is_file ? path_of(*extends) : given;
    std::string name =
        is_file ? (Path(source_.name).parent_path() / path).lexically_normal().generic_string()
                : given + std::string(preset_mark);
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
        dropped_at_ = part.where();
    }
    file->erase("extends");
    file->erase("drop");
    base->overlay(*file, {"layers", "biomes"});
    return base;
}

}  // namespace karst
