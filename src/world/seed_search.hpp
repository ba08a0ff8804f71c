// Choosing among seeds.
#pragma once
#include "field/compiler.hpp"
#include "world/world.hpp"

namespace karst {

/// Whether a formula of the recipe's fields holds at the origin. It may also ask about the box's
/// columns, with `share(condition)`, `lowest(field)` and `highest(field)`, which read a grid of
/// them at y = 0. Throws InputError at a mistake in it.
[[nodiscard]] bool meets_condition(const Recipe& recipe, const Formula& condition,
                                   const VoxelBox& box);

struct SeedMap {
    std::int64_t seed;
    Image map;
    std::optional<Warning>
        failure;  ///< Why the recipe does not work with this seed. It has no map then.
};

/// Tries so many seeds from `first` on, on all the workers, and gives `keep` the overview of each
/// that meets the condition or fails, in order and on this thread.
void search_seeds(const WorldSource& source, std::int64_t first, int count,
                  const std::optional<Formula>& condition, const VoxelBox& box, int scale,
                  ThreadPool& jobs, const Progress& progress,
                  const std::function<void(SeedMap)>& keep);

}  // namespace karst
