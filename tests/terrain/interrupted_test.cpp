// Regions that are given up at every checkpoint have the same bits as those that are made at once.
#include "lod/lod_mesher.hpp"
#include "support/support.hpp"
#include "terrain/site_planner.hpp"
#include "world/locate.hpp"
#include "world/map.hpp"

namespace karst {
namespace {

TEST(Interrupted, LodNodesAreTheSameAtEveryLevel) {
    const Recipe whole = load_recipe("karst"), cut = load_recipe("karst");
    for (const int level : {6, 4, 1}) {
        const LodNode lod_node = LodNode::holding({40, 2, 40}, level);
        LodView view;
        EXPECT_GT(attempts_to([&] { view = LodMesher(cut).mesh(lod_node, {}); }), 10);
        const LodView wanted = LodMesher(whole).mesh(lod_node, {});
        ASSERT_TRUE(view.mesh && wanted.mesh) << level;
        EXPECT_TRUE(*view.mesh == *wanted.mesh) << level;
    }
}

TEST(Interrupted, AMapIsTheSameAndDrawsEachSquareOnce) {
    ThreadPool jobs{ThreadPool::Cooperative{}};
    for (const int scale : {1, 4}) {
        World world(load_recipe("hills"), jobs);
        const VoxelBox box{{0, -64, 0}, {96 * scale - 1, 127, 64 * scale - 1}};
        const Image wanted = draw_map(world, box, scale);
        Unfinished unfinished;
        Image map;
        EXPECT_EQ(attempts_to([&] { map = draw_map(world, box, scale, unfinished); }), 3 * 2 + 1);
        EXPECT_TRUE(map.pixels == wanted.pixels) << scale;
    }
}

TEST(Interrupted, AVillageIsTheSameThoughEachAttemptHasItsOwnCopyOfTheRecipe) {
    const TestWorld whole(load_recipe("karst"));
    const VoxelPos centre = voxel_at(locate(whole.world, "village", {}).value());
    const Recipe cut = load_recipe("karst");
    std::vector<SitePlanRef> sites;
    EXPECT_GT(attempts_to([&] {
                  sites = sites_near(*std::make_unique<Recipe>(cut), {centre, centre});
              }),
              20);
    ASSERT_EQ(sites.size(), 1U);
    const auto facts_of = [](const SitePlan& plan) {
        std::vector<std::tuple<int, int, int, int, float, Material>> runs;
        for (const auto& [x, z, low, high, surface, material] : plan.runs)
            runs.emplace_back(x, z, low, high, surface, material);
        std::vector<VoxelBox> boxes;
        for (const Placed& building : plan.buildings) boxes.push_back(building.box);
        return std::tuple(runs, boxes, plan.taken);
    };
    EXPECT_GE(sites[0]->buildings.size(), 6U);
    EXPECT_TRUE(facts_of(*sites[0]) ==
                facts_of(*sites_near(whole.world.recipe(), {centre, centre}).at(0)));
}

}  // namespace
}  // namespace karst
