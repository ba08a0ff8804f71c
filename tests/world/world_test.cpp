#include <atomic>
#include <thread>

#include "support/support.hpp"
#include "world/map.hpp"
#include "world/queries.hpp"

namespace karst {
namespace {

std::vector<Material> voxels_in(const World& world, const VoxelBox& box) {
    std::vector<Material> voxels;
    VoxelReader reader(world);
    box.for_each([&](VoxelPos p) { voxels.push_back(reader.at(p)); });
    return voxels;
}

bool plain_contains(const Edit& edit, VoxelPos p) {
    const auto* sphere = std::get_if<Sphere>(&edit.region);
    return sphere != nullptr ? glm::distance(corner_of(p) + 0.5, sphere->centre) <= sphere->radius
                             : std::get<VoxelBox>(edit.region).contains(p);
}

TEST(World, EditsUndoAndRedoMatchAPlainArrayWhateverIsCached) {
    const VoxelBox box = VoxelBox{}.grown(10);
    for (const std::size_t cache_bytes : {std::size_t{6000}, std::size_t{1} << 24}) {
        TestWorld test(recipe_from(stone_where("5 * sin(x / 4) - y")),
                       {.cache_bytes = cache_bytes});
        World& world = test.world;
        std::vector<std::vector<Material>> states = {voxels_in(world, box)};
        std::size_t now = 0;
        Random random(1);
        const auto anywhere = [&] {
            return VoxelPos{random.integer(-5, 5), random.integer(-5, 5), random.integer(-5, 5)};
        };
        for (int round = 0; round < 60; ++round) {
            const std::vector<Material> before = states[now];
            std::int64_t changed = 0;
            const int choice = random.integer(0, 5);
            if (choice <= 1) {
                changed = choice == 0 ? world.undo() : world.redo();
                now = choice == 0 ? std::max<std::size_t>(now, 1) - 1
                                  : std::min(now + 1, states.size() - 1);
            } else {
                Edit edit{VoxelBox::between(anywhere(), anywhere()),
                          static_cast<Material>(random.integer(0, 2))};
                if (choice > 3)
                    edit.region = Sphere{corner_of(anywhere()) + random.integer(0, 2) / 4.0,
                                         random.integer(0, 9) / 2.0};
                changed = world.apply(edit);
                std::vector<Material> after;
                box.for_each([&](VoxelPos p) {
                    after.push_back(plain_contains(edit, p) ? edit.material : before[after.size()]);
                });
                if (after != before) {
                    states.resize(++now);
                    states.push_back(after);
                }
            }
            if (round % 7 == 0) world.save();
            ASSERT_TRUE(voxels_in(world, box) == states[now]) << round;
            std::int64_t differences = 0;
            for (std::size_t i = 0; i < before.size(); ++i)
                differences += before[i] != states[now][i];
            ASSERT_EQ(changed, differences);
            ASSERT_EQ(count_voxels(world, box)[2],
                      std::count(states[now].begin(), states[now].end(), Material{2}));
        }
    }
}

TEST(World, TheFloorAndTheEdgeStopEdits) {
    TestWorld flat(load_recipe("flat"));
    EXPECT_EQ(flat.fill({0, -64, 0}, {0, -64, 0}, "air"), 0);
    EXPECT_EQ(flat.fill({0, -world_limit, 0}, {0, -60, 0}, "air"), 4);
    EXPECT_EQ(flat.world.apply({Sphere{Vec3(world_limit + 0.5), 1}, Material{1}}), 4);
}

TEST(World, RefusesHugeBoxesAtOnceAndWhole) {
    TestWorld test("-y");
    EXPECT_THAT(refusal([&] { test.fill(world_box.min, world_box.max, "brick"); }),
                HasSubstr("limit for an edit is 16384"));
    EXPECT_THAT(refusal([&] {
                    (void)count_voxels(test.world, {{}, {world_limit, 0, 0}});
                }),
                HasSubstr("limit for a count"));
    EXPECT_EQ(test.world.undo(), 0);
}

TEST(World, HistoryForgetsTheOldestPastItsBudget) {
    TestWorld test(recipe_from(stone_where("-1")), {.history_bytes = 1000});
    for (int i = 0; i < 100; ++i) test.fill({i, 0, 0}, {i, 0, 0}, "brick");
    int undone = 0;
    while (test.world.undo() > 0) ++undone;
    EXPECT_TRUE(undone > 5 && undone < 50) << undone;
    EXPECT_EQ(count_voxels(test.world, {{}, {99 - undone, 0, 0}})[0], 0);
}

TEST(World, HashesSeeEveryVoxelAndNothingElse) {
    TestWorld a("-y"), b(recipe_from("[materials.brick]\n[materials.stone]\n[terrain]\nmaterial = "
                                     "'stone'\ndensity = '7 - y'"));
    const VoxelBox box = VoxelBox{}.grown(40);
    const std::uint64_t hash = hash_voxels(a.world, box);
    EXPECT_EQ(hash_voxels(b.world, {box.min.moved(5, 7, 9), box.max.moved(5, 7, 9)}), hash);
    for (const VoxelPos p : {box.min, box.max, VoxelPos{}}) {
        a.fill(p, p, "brick");
        EXPECT_NE(hash_voxels(a.world, box), hash);
        a.world.undo();
        EXPECT_EQ(hash_voxels(a.world, box), hash);
    }
}

TEST(World, ReadersOnOtherThreadsNeverBringBackOldChunks) {
    TestWorld test("-1");
    std::atomic<bool> done = false;
    std::thread reader([&] {
        for (; !done; test.world.chunks().release_beyond({99, 0, 0}, 1)) (void)test.world.chunk({});
    });
    for (int i = 0; i < 1000; ++i) {
        test.fill({i % 32, i / 32, 0}, {i % 32, i / 32, 0}, "brick");
        if (i % 10 == 0) test.world.save();
    }
    done = true;
    reader.join();
    EXPECT_EQ(count_voxels(test.world, voxels_of({}))[2], 1000);
}

TEST(Map, ShowsTheTopOfEachColumnWithNorthUp) {
    TestWorld flat(load_recipe("flat"));
    flat.fill({5, 100000, -8}, {5, 100000, -8}, "brick");
    const Image map = draw_map(flat.world, {{-8, -world_limit, -8}, {7, world_limit, 3}});
    ASSERT_EQ(std::pair(map.width, map.height), std::pair(16, 12));
    EXPECT_EQ(map.at(0, 11), flat.world.materials()[flat.world.at({0, -1, 0})].top.color);
    EXPECT_GT(map.at(13, 0).r, map.at(13, 0).g);
    EXPECT_EQ(draw_map(flat.world, {{0, 1, 0}, {0, 9, 0}}).at(0, 0).a, 0);
}

}  // namespace
}  // namespace karst
