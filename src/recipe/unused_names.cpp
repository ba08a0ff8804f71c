#include "recipe/unused_names.hpp"

#include <fmt/core.h>

#include "core/text.hpp"
#include "recipe/recipe_files.hpp"

namespace karst {
namespace {

/// Warnings that get a search for the nearest name, which takes a pass over all the names.
constexpr std::size_t most_searches = 64;

std::vector<TomlValue> entries_under(const TomlValue& root, std::string_view key) {
    const auto table = root.find(key);
    return table ? table->entries() : std::vector<TomlValue>();
}

struct NamedTable {
    Location where;
    std::string name;
};

std::vector<NamedTable> named_tables(const TomlValue& list) {
    constexpr std::size_t most_compared = 256;
    std::vector<NamedTable> named;
    for (const TomlValue& table : list.items()) {
        const auto name = table.is_table() ? table.find("name") : std::nullopt;
        if (name && name->is_text() && named.size() < most_compared)
            named.push_back({table.where(), name->text()});
    }
    return named;
}

}  // namespace

void warn_of_unused(const TomlValue& root, std::string_view key, std::string_view kind,
                    const std::vector<std::string_view>& used, Recipe& recipe) {
    for (const TomlValue& entry : entries_under(root, key)) {
        if (is_in_preset(entry.where()) ||
            std::ranges::binary_search(used, std::string_view(entry.key())))
            continue;
        const std::optional<std::string_view> meant =
            recipe.warnings.size() < most_searches ? nearest_word(entry.key(), used) : std::nullopt;
        recipe.warnings.push_back(
            {entry.where(), fmt::format("nothing uses the {} {}", kind, in_quotes(entry.key())),
             meant ? fmt::format(
                         "the nearest name in use is {}; write that, or use or remove this one",
                         in_quotes(*meant))
                   : "use it, or remove it"});
    }
}

std::vector<Warning> misspelt_tables(const TomlValue& root) {
    std::vector<Warning> warnings;
    for (const TomlValue& list : root.entries()) {
        const std::vector<NamedTable> named = named_tables(list);
        for (const auto& [where, name] : named) {
            if (is_in_preset(where) || where.file == root.where().file) continue;
            for (const auto& [other_where, other] : named) {
                if (other_where.file == where.file ||
                    (lower_case(name) != lower_case(other) &&
                     !is_typo_of(lower_case(name), lower_case(other))))
                    continue;
                warnings.push_back(
                    {where,
                     fmt::format("the base has no [[{}]] named {}, so this is a new one",
                                 list.key(), in_quotes(name)),
                     fmt::format("write {} to change that one, or give this a name less like it",
                                 in_quotes(other))});
                break;
            }
        }
    }
    return warnings;
}

InputError with_base_name(const TomlValue& root, const InputError& error) {
    for (const TomlValue& list : root.entries()) {
        const std::vector<NamedTable> named = named_tables(list);
        std::vector<std::string_view> others;
        std::optional<std::string_view> failed;
        for (const auto& [where, name] : named) {
            if (where.file != error.where().file) {
                others.push_back(name);
            } else if (where.line == error.where().line) {
                failed = name;
            }
        }
        if (const auto meant = failed ? nearest_word(*failed, others) : std::nullopt)
            return {error.where(), error.cause(),
                    fmt::format("{}; or, to change a table of the base, give its name, such as {}",
                                error.remedy(), in_quotes(*meant))};
    }
    return error;
}

std::set<Material> used_materials(const Recipe& recipe) {
    std::set<Material> used = {Material::air, recipe.material};
    const auto add_prefab = [&](const Prefab& prefab) {
        for (const std::optional<Material> voxel : prefab.voxels) {
            for (int turns = 0; turns < 4; ++turns)
                used.insert(recipe.materials.oriented(voxel.value_or(Material::air), {turns}));
        }
    };
    if (recipe.floor) used.insert(recipe.floor->material);
    for (const Flood& flood : recipe.floods) used.insert(flood.material);
    if (recipe.waters) used.insert(recipe.waters->material);
    for (const Layer& layer : recipe.layers) used.insert(layer.material);
    for (const Lode& lode : recipe.lodes) used.insert(lode.material);
    for (const Scatter& scatter : recipe.scatters) {
        used.insert(scatter.material);
        for (const auto& prefab : scatter.prefabs) add_prefab(*prefab);
    }
    std::set<const Prefab*> furniture;
    for (const Rooms& rooms : recipe.rooms) {
        for (const RoomStyle& style : rooms.styles) {
            for (const auto* list : {&style.wall, &style.floor, &style.ceiling})
                used.insert(list->begin(), list->end());
            for (const Furnishing& what : style.furnishings) furniture.insert(what.prefab.get());
        }
    }
    for (const Place& place : recipe.places) {
        furniture.insert(place.prefab.get());
        used.insert(place.groundwork.foundation.value_or(Material::air));
    }
    for (const Settlement& settlement : recipe.settlements) {
        for (const auto& building : settlement.buildings) furniture.insert(building.get());
        if (settlement.centre) furniture.insert(settlement.centre.get());
        for (const auto& part :
             {settlement.path, settlement.bridge, settlement.groundwork.foundation})
            used.insert(part.value_or(Material::air));
    }
    for (const Prefab* prefab : furniture) add_prefab(*prefab);
    return used;
}

void warn_of_misspelt_materials(const TomlValue& root, const std::set<Material>& used,
                                Recipe& recipe) {
    const std::vector<TomlValue> entries = entries_under(root, "materials");
    std::vector<std::string> files;
    for (const TomlValue& entry : entries) files.push_back(entry.where().file);
    // The bases' come first, and only so many are compared.
    constexpr std::size_t most_compared = 256;
    for (std::size_t i = 0; i < entries.size(); ++i) {
        const std::string& name = entries[i].key();
        if (is_in_preset({files[i]}) || used.contains(recipe.materials.require(name, {}))) continue;
        for (std::size_t other = 0; other < most_compared && files[other] != files[i]; ++other) {
            if (!is_typo_of(name, entries[other].key())) continue;
            recipe.warnings.push_back(
                {entries[i].where(),
                 fmt::format("the material {} is new, and the terrain does not use it",
                             in_quotes(name)),
                 fmt::format("write {} to change that one, or give this a name less like it",
                             in_quotes(entries[other].key()))});
            break;
        }
    }
}

}  // namespace karst
