#pragma once
#include "support/basics.hpp"
#include "world/world.hpp"

namespace karst {

[[nodiscard]] Recipe recipe_from(const std::string& text);

/// A throw-away world with two workers.
struct TestWorld {
    explicit TestWorld(Recipe recipe, WorldOptions options = {})
        : world(std::move(recipe), jobs, std::move(options)) {}
    explicit TestWorld(const std::string& density) : TestWorld(recipe_from(stone_where(density))) {}

    std::int64_t fill(VoxelPos a, VoxelPos b, const char* material) {
        return world.apply({VoxelBox::between(a, b), world.materials().require(material, {})});
    }

    ThreadPool jobs{2};
    World world;
};

}  // namespace karst
