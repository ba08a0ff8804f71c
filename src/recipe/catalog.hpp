// The building materials that come with Karst. A world is given one when it is first used there.
#pragma once
#include <optional>
#include <string_view>

#include "voxel/material.hpp"

namespace karst {

/// Its [materials] table, as TOML.
[[nodiscard]] std::string_view catalog_text();

/// One for each name, in the order that a palette shows.
[[nodiscard]] const std::vector<MaterialInfo>& catalog();

/// What a world must gain to have the material of that name, which may end in states. Empty if it
/// has it already. Throws InputError at `where` if the catalog lacks it too, or the states are
/// wrong.
[[nodiscard]] std::vector<MaterialText> lacking_for(std::string_view name,
                                                    const MaterialTable& materials,
                                                    const Location& where);

/// Those that a player can choose from: the world's own, and then the rest of the catalog. They
/// last as long as the table.
[[nodiscard]] std::vector<const MaterialInfo*> materials_on_offer(const MaterialTable& materials);

/// Under which a palette lists it.
[[nodiscard]] inline std::string_view group_of(const MaterialInfo& material) {
    return material.group.empty() ? std::string_view("this world") : material.group;
}

/// A material's name as people read it.
[[nodiscard]] inline std::string label_of(std::string_view name) {
    std::string label(name);
    std::ranges::replace(label, '_', ' ');
    return label;
}

}  // namespace karst
