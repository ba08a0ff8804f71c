#pragma once
#include "world/world.hpp"

namespace karst {

/// Metres to which `locate` looks. Among rooms it looks only a few chunks away.
inline constexpr double locate_reach = 10'000;

/// The names of the recipe's biomes, settlements and prefabs.
[[nodiscard]] std::vector<std::string_view> locatable_names(const Recipe& recipe);

/// The nearest of that name, by the recipe alone, as a place to stand. Past 768 m it may overlook a
/// biome or a scatter's patch that is under 32 m across, or a scatter whose `where` seldom holds.
/// Throws InputError if the name is unknown.
[[nodiscard]] std::optional<Vec3> locate(const World& world, std::string_view name, Vec3 from,
                                         const Unfinished& unfinished = {});

}  // namespace karst
