#include "recipe/portable_source.hpp"

#include <fmt/core.h>

#include "core/text.hpp"
#include "recipe/recipe_files.hpp"

namespace karst {
namespace {

bool is_outside(const std::string& path) {
    return path.starts_with('/') || path.find(':') == 1 ||
           Path(path).lexically_normal().generic_string().starts_with("../");
}

/// Every value that names a file, even one that a recipe laid over this one replaces.
std::vector<TomlValue> paths_in(const TomlValue& root) {
    std::vector<TomlValue> paths;
    const auto add = [&](const TomlValue& table, std::string_view key) {
        if (const auto value = table.is_table() ? table.find(key) : std::nullopt;
            value && value->is_text())
            paths.push_back(*value);
    };
    const auto entries = [&](std::string_view key) {
        const auto table = root.find(key);
        return table && table->is_table() ? table->entries() : std::vector<TomlValue>();
    };
    if (const auto base = root.find("extends"); base && is_path(base->text()))
        paths.push_back(*base);
    for (const char* kind : {"heightmaps", "surveys", "prefabs"}) {
        for (const TomlValue& table : entries(kind)) add(table, "file");
    }
    for (const TomlValue& material : entries("materials")) {
        for (const char* key : {"texture", "normal_map", "roughness_map", "emission_map"}) {
            add(material, key);
            for (const TomlValue& side :
                 material.is_table() ? material.entries() : std::vector<TomlValue>())
                add(side, key);
        }
    }
    return paths;
}

class Renamer {
public:
    explicit Renamer(WorldSource& source) : source_(source) {}

    void run() {
        source_.recipe = rewritten(source_.recipe, std::nullopt);
        for (const auto& [path, renamed] : renamed_) {
            if (auto asset = source_.assets.extract(path))
                source_.assets[renamed] = std::move(asset.mapped());
        }
    }

private:
    /// The file's own name stays, as its ending gives its format, and a tile's name its latitude.
    std::string new_path(const std::string& path) {
        if (!is_outside(path)) return path;
        std::string& renamed = renamed_[path];
        while (renamed.empty() || source_.assets.contains(renamed))
            renamed = fmt::format("files/{}/{}", ++number_, Path(path).filename().string());
        return renamed;
    }

    /// `own` is the path of a base, and unset for the outermost recipe.
    std::string rewritten(std::string_view bytes, const std::optional<Path>& own) {
        const std::optional<Path> moved =
            own ? std::optional<Path>(new_path(own->generic_string())) : std::nullopt;
        const TomlFile file(bytes, source_.name);
        std::string text = clean_text(bytes);
        std::map<std::size_t, std::string, std::greater<>> changes;  // By offset, the last first.
        for (const TomlValue& value : paths_in(file.root())) {
            const std::string path = asset_path(value.text(), own), wanted = new_path(path);
            if (value.key() == "extends") {
                FileBytes& base = source_.assets.at(path);
                base = FileBytes(rewritten(base.view(), path));
            }
            if (asset_path(value.text(), moved) == wanted) continue;
            changes[value.offset_in(text)] =
                moved ? Path(wanted).lexically_relative(moved->parent_path()).generic_string()
                      : wanted;
        }
        for (const auto& [offset, path] : changes)
            text.replace(offset, end_of_string(text, offset) - offset, toml_string(path));
        return changes.empty() ? std::string(bytes) : text;
    }

    WorldSource& source_;
    std::map<std::string, std::string> renamed_;
    int number_ = 0;
};

}  // namespace

WorldSource without_local_paths(WorldSource source) {
    source.name.erase(0, source.name.find_last_of("/\\") + 1);
    if (!source.assets.empty()) Renamer(source).run();
    return source;
}

}  // namespace karst
