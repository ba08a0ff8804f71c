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

    /// A test's frames take no time, and a body holds still until the terrain round it has come.
    void await_terrain(const VoxelBox& body) {
        EXPECT_TRUE(eventually([&] { return world.chunks().prefetch(chunks_of(body.grown(4))); }));
    }

    ThreadPool jobs{2};
    World world;
};

}  // namespace karst
