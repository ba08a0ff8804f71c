// The horizon, colliders and instances, as a game would hold them.
#include "api/api_support.hpp"

namespace api_test {
namespace {

/// It checks that each change makes sense after those before.
struct Holdings {
    struct Triangles {
        std::vector<glm::dvec3> corners;  ///< Three for each, in the world.
    };

    template <class Key, class Value>
    static Value* slot(std::map<Key, Value>& all, const Key& key, std::int32_t kind) {
        EXPECT_EQ(all.contains(key), kind != KARST_CAME);
        if (kind == KARST_RECOLORED) return nullptr;
        all.erase(key);
        return kind == KARST_WENT ? nullptr : &all[key];
    }
    void poll(World& world) {
        const karst::Changes all = world.poll_all();
        changes +=
            all.meshes.size() + all.horizon.size() + all.colliders.size() + all.plantings.size();
        const auto fill = [](Triangles* out, const auto& change, auto position) {
            for (std::uint32_t i = 0; out != nullptr && i < change.index_count; ++i)
                out->corners.push_back(triple(position(change.indices[i])) +
                                       32.0 * triple(change.chunk));
        };
        for (const karst_change& change : all.meshes)
            fill(slot(meshes, std::to_array(change.chunk), change.kind), change,
                 [&](std::size_t i) { return change.vertices[i].position; });
        for (const karst_lod_change& change : all.horizon)
            fill(slot(nodes, {std::to_array(change.chunk), change.level}, change.kind), change,
                 [&](std::size_t i) { return change.vertices[i].position; });
        for (const karst_collider& change : all.colliders)
            fill(slot(colliders, std::to_array(change.chunk), change.kind), change,
                 [&](std::size_t i) { return change.positions + 3 * i; });
        for (const karst_planting& change : all.plantings) {
            if (auto* out = slot(plantings, std::to_array(change.chunk), change.kind))
                out->assign(change.instances, change.instances + change.count);
        }
    }
    void load(World& world) {
        changes = 0;
        do poll(world);
        while (!world.wait(0.01));
    }
    /// The heights of the triangles over a place that face up.
    template <class Key>
    static std::vector<double> floors(const std::map<Key, Triangles>& all, double x, double z) {
        std::vector<double> heights;
        for (const auto& [key, mesh] : all) {
            for (std::size_t i = 0; i < mesh.corners.size(); i += 3) {
                const glm::dvec3* c = &mesh.corners[i];
                const auto weight = [&](int a, int b) {
                    return (c[a].z - z) * (c[b].x - x) - (c[a].x - x) * (c[b].z - z);
                };
                const glm::dvec3 weights(weight(1, 2), weight(2, 0), weight(0, 1));
                if (weights.x > 0 && weights.y > 0 && weights.z > 0)
                    heights.push_back(glm::dot(weights, glm::dvec3(c[0].y, c[1].y, c[2].y)) /
                                      (weights.x + weights.y + weights.z));
            }
        }
        return heights;
    }

    std::map<Cell, Triangles> meshes, colliders;
    std::map<std::pair<Cell, int>, Triangles> nodes;
    std::map<Cell, std::vector<karst_instance>> plantings;
    std::size_t changes = 0;
};

TEST(ApiStreaming, TheHorizonShowsEachPlaceOnceRoundEveryViewerAndFollowsAChangeOfDistance) {
    World world = World::from_text(karst::stone_where("10.2 - y"));
    Holdings held;
    const std::uint32_t first = world.add_view({0, 12, 0}, {.meshes = 64, .horizon = 600});
    world.add_view({900, 12, 300}, {.meshes = 20});
    karst::Random random(1);
    const auto expect_ground_once = [&](glm::dvec2 centre, double metres) {
        for (int i = 0; i < 40; ++i) {
            const double x = centre.x + random.real(-metres, metres),
                         z = centre.y + random.real(-metres, metres);
            std::vector<double> heights = Holdings::floors(held.nodes, x, z);
            std::ranges::copy(Holdings::floors(held.meshes, x, z), std::back_inserter(heights));
            // The caps of the nodes below lie at whole chunks.
            std::erase_if(heights, [](double y) { return y < 5; });
            ASSERT_THAT(heights, testing::ElementsAre(testing::DoubleNear(10.2, 1)))
                << x << " " << z;
        }
    };
    held.load(world);
    expect_ground_once({0, 0}, 420);
    expect_ground_once({0, 0}, 120);
    expect_ground_once({900, 300}, 60);
    EXPECT_TRUE(world.is_ready({-30, 0, -30, 30, 20, 30}));
    EXPECT_TRUE(world.is_ready({890, 5, 290, 910, 15, 310}));
    EXPECT_FALSE(world.is_ready({400, 0, 0, 400, 0, 0}));
    EXPECT_THAT(Holdings::floors(held.nodes, -2900.3, 0.7), testing::IsEmpty());

    world.set_view(first, {.meshes = 96, .horizon = 3000});
    world.move_viewer(first, {-100, 12, 0});
    held.load(world);
    expect_ground_once({-100, 0}, 2100);
    expect_ground_once({-100, 0}, 150);
    world.set_view(first, {.meshes = 40});
    held.load(world);
    EXPECT_THAT(held.nodes, testing::IsEmpty());
    expect_ground_once({-100, 0}, 25);
    expect_ground_once({900, 300}, 12);
}

TEST(ApiStreaming, MorphingTakesANodeTowardsTheCoarserGround) {
    World world = World::from_text(karst::rock_where("32 + 14 * sin(x / 9) - y"));
    world.add_view({0, 50, 0}, {.meshes = 64, .horizon = 400});
    double largest = 0;
    do {
        for (const karst_lod_change& change : world.poll_all().horizon) {
            if (change.kind == KARST_WENT) continue;
            EXPECT_NEAR(change.morph_range[1], 0.97 * 1.25 * (1 << change.level), 1e-3);
            for (const karst_lod_vertex& vertex :
                 std::span(change.vertices, change.level == 1 ? change.vertex_count : 0)) {
                if (vertex.normal[1] < 120 || vertex.morph == 0 || vertex.position[1] < 15)
                    continue;
                // A coarser lattice cuts the crests and fills the troughs.
                if (vertex.position[1] > 45.5) {
                    ASSERT_LT(vertex.morph, 0.1);
                }
                largest = std::max<double>(largest, std::abs(vertex.morph));
            }
        }
    } while (!world.wait(0.01));
    EXPECT_GT(largest, 0.1);
}

TEST(ApiStreaming, CollidersAreTheSolidGroundAndFollowEdits) {
    World world = World::from_text("extends = 'flat'\n[materials.water]\nshape = 'liquid'");
    Holdings held;
    const Box near = {-8, -8, -8, 8, 8, 8};
    world.add_view({}, {.colliders = 40});
    EXPECT_FALSE(world.is_ready(near, KARST_COLLIDERS));
    held.load(world);
    EXPECT_TRUE(world.is_ready(near, KARST_COLLIDERS));
    EXPECT_FALSE(world.is_ready(near, KARST_MESHES));
    EXPECT_THAT(held.meshes, testing::IsEmpty());
    EXPECT_THAT(Holdings::floors(held.colliders, 3.3, 4.6), testing::ElementsAre(0));
    world.fill({3, 0, 4, 3, 1, 4}, world.material("brick"));
    EXPECT_FALSE(world.is_ready(near, KARST_COLLIDERS));
    held.load(world);
    EXPECT_THAT(Holdings::floors(held.colliders, 3.3, 4.6), testing::ElementsAre(2));
    world.stain({}, 9, {{255, 0, 0}});
    world.fill({9, 0, 9, 9, 0, 9}, world.material("water"));
    held.load(world);
    EXPECT_EQ(held.changes, 0);
}

TEST(ApiStreaming, AViewerThatLeavesHandsItsChunksToOneThatStays) {
    World world("flat");
    Holdings held;
    const karst_view view{.meshes = 70, .colliders = 40};
    const std::uint32_t first = world.add_view({}, view);
    held.load(world);
    const std::uint32_t second = world.add_view({}, view);
    world.remove_viewer(first);
    EXPECT_TRUE(world.is_ready({-40, -9, -40, 40, 9, 40}));
    held.load(world);
    EXPECT_EQ(held.changes, 0);
    world.set_view(second, {.meshes = 100});
    const std::size_t before = held.meshes.size(), colliders = held.colliders.size();
    held.load(world);
    EXPECT_EQ(held.changes, held.meshes.size() - before + colliders);
    world.remove_viewer(second);
    held.load(world);
    EXPECT_EQ(held.meshes.size() + held.colliders.size(), 0);
}

TEST(ApiStreaming, InstancesStandWhereTheVoxelsWouldAndGoWithTheirGround) {
    const std::string recipe = karst::stone_where("4 * perlin(x / 30, z / 30) - y") +
                               "[prefabs.post]\nkey = { b = 'brick' }\nlayers = ['b', 'b']\n"
                               "[[scatter]]\nname = 'posts'\nshape = 'standing'\nprefab = "
                               "'post'\nspacing = 6\nchance = 0.5\n";
    World drawn = World::from_text(recipe), bare = World::from_text(recipe + "voxels = false");
    Holdings held;
    bare.add_view({}, {.instances = 40});
    held.load(bare);
    std::vector<karst_instance> near;
    for (const auto& [chunk, instances] : held.plantings)
        std::ranges::copy_if(instances, std::back_inserter(near), [](const karst_instance& one) {
            return std::max(std::abs(one.position[0]), std::abs(one.position[2])) < 32;
        });
    ASSERT_GT(near.size(), 30);
    EXPECT_THAT(drawn.command("count -32 -20 -32 31 20 31"),
                HasSubstr("\"brick\":" + std::to_string(2 * near.size()) + ","));
    EXPECT_THAT(bare.command("count -32 -20 -32 31 20 31"), testing::Not(HasSubstr("brick")));
    for (const karst_instance& one : near) {
        const karst::VoxelPos root = karst::voxel_at(triple(one.position));
        ASSERT_EQ(drawn.at({root.x, root.y, root.z}), drawn.material("brick"));
        ASSERT_EQ(
            std::tuple(std::string(one.scatter), std::string(one.prefab), one.length, one.flags),
            std::tuple("posts", "post", 2, 0));
    }
    const auto count = [&] {
        std::size_t sum = 0;
        for (const auto& entry : held.plantings) sum += entry.second.size();
        return sum;
    };
    const std::size_t before = count();
    const karst::VoxelPos ground = karst::voxel_at(triple(near[0].position)).along(1, -1);
    bare.fill({ground.x, ground.y, ground.z, ground.x, ground.y, ground.z}, KARST_AIR);
    held.load(bare);
    EXPECT_EQ(count(), before - 1);
    bare.undo();
    held.load(bare);
    EXPECT_EQ(count(), before);
}

TEST(ApiStreaming, SmoothRockBlendsItsMaterialsWithinEachTriangle) {
    World world = World::from_text(
        karst::rock_where("-y") +
        "[materials.ice]\nshape = 'smooth'\n[[regions]]\nmaterial = 'ice'\nwhere = 'x > 9'");
    world.fill({1, 3, 1, 1, 3, 1}, world.material("brick"));
    world.add_viewer({}, 20);
    int mixed = 0;
    do {
        for (const karst_change& change : world.poll()) {
            if (change.kind == KARST_RECOLORED) continue;
            ASSERT_EQ(change.blends != nullptr, change.part_ends[KARST_PLANT] < change.index_count);
            for (std::uint32_t i = 0; change.blends != nullptr && i < change.index_count; ++i) {
                const karst_blend& blend = change.blends[change.indices[i]];
                ASSERT_TRUE(std::ranges::equal(blend.materials,
                                               change.blends[change.indices[i / 3 * 3]].materials));
                ASSERT_EQ(blend.materials[std::ranges::max_element(blend.weights) - blend.weights],
                          change.vertices[change.indices[i]].material);
                mixed += std::ranges::count(blend.materials, blend.materials[0]) < 3 ? 1 : 0;
            }
        }
    } while (!world.wait(0.01));
    EXPECT_GT(mixed, 30);
}

TEST(ApiStreaming, TheSkyFollowsTheHourUnlessThereIsNone) {
    const World open("overworld"), cave("ice-cave");
    EXPECT_GT(open.sky(7).towards_sun[0], 0.9);
    EXPECT_GT(open.sky(12).direct[0], 10 * open.sky(0).direct[0]);
    EXPECT_GT(open.sky(0).towards_light[1], 0.5);
    EXPECT_GT(open.sky(12).sea[2], open.sky(12).sea[0]);
    EXPECT_EQ(std::pair(cave.sky(12).has_sky, cave.sky(12).direct[0]), std::pair(0, 0.F));
    EXPECT_GT(cave.sky(12).extinction[0], 20 * open.sky(12).extinction[0]);
}

}  // namespace
}  // namespace api_test
