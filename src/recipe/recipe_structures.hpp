// The [prefabs] and [[rooms]] parts of a recipe.
#pragma once
#include <map>
#include <set>

#include "recipe/recipe.hpp"
#include "recipe/recipe_files.hpp"

namespace karst {

/// The items of the list at `key`, if there is one. More than `limit` are refused.
[[nodiscard]] std::vector<TomlValue> list_in(const TomlValue& table, std::string_view key,
                                             std::size_t limit);

/// One whole number, or the least and the most. What is left out is `otherwise`, brought within
/// limits.
[[nodiscard]] std::array<int, 2> range_in(const TomlValue& table, std::string_view key, int low,
                                          int high, std::array<int, 2> otherwise,
                                          std::string_view limited_by);

class StructureReader {
public:
    /// Adds the prefabs, and their files' materials, to `recipe`, which must outlive this.
    StructureReader(const TomlValue& root, RecipeFiles& files, Recipe& recipe);

    /// The prefab that the table's `prefab` names, or one voxel of its `material`.
    [[nodiscard]] std::shared_ptr<const Prefab> prefab_in(const TomlValue& table) const;
    [[nodiscard]] std::shared_ptr<const Prefab> prefab_named(const TomlValue& name) const;
    [[nodiscard]] Rooms read_rooms(const TomlValue& table, std::uint64_t seed) const;

    /// The prefabs that have been asked for so far.
    [[nodiscard]] std::vector<std::string_view> used() const {
        return {used_.begin(), used_.end()};
    }

private:
    mutable std::set<std::string> used_;
    [[nodiscard]] Prefab read_prefab(const TomlValue& table) const;
    [[nodiscard]] RoomStyle read_style(const TomlValue& table) const;
    [[nodiscard]] Furnishing read_furnishing(const TomlValue& table) const;
    [[nodiscard]] Material material(const TomlValue& name) const {
        return materials_.require(name.text(), name.where());
    }

    const MaterialTable& materials_;
    decltype(Recipe::prefabs)& prefabs_;
};

}  // namespace karst
