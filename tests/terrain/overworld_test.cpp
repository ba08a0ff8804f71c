#include <deque>
#include <numeric>
#include <set>

#include "game/player.hpp"
#include "support/plain_field.hpp"
#include "support/support.hpp"
#include "terrain/terrain_sampler.hpp"
#include "world/queries.hpp"

namespace karst {
namespace {

std::vector<Vec3> grid_of(int count, double gap) {
    std::vector<Vec3> positions;
    VoxelBox{{-count, 0, -count}, {count, 0, count}}.for_each(
        [&](VoxelPos p) { positions.push_back(corner_of(p) * gap); });
    return positions;
}

TEST(Overworld, ForTwentySeedsTheSpawnIsOnDryLandWithAView) {
    for (int seed = -5; seed < 15; ++seed) {
        SCOPED_TRACE(seed);
        TestWorld test(load_recipe("overworld", seed));
        const Player player(test.world);
        const VoxelPos feet = voxel_at(player.body.feet);
        EXPECT_TRUE(is_grounded(test.world, player.body));
        EXPECT_FALSE(test.world.materials().is_liquid(test.world.at(feet)));
        EXPECT_EQ(test.world.materials().bucket(test.world.at(feet.along(1, -1))),
                  RenderBucket::solid);
        EXPECT_EQ(test.world.lighting().at(feet)[3], max_light);
        int open = 0;
        for (const double aside : {-20, -10, 0, 10, 20})
            open += raycast(test.world, player.eye(),
                            YawPitch{player.look.yaw + aside, 2}.forward(), 200, Through::plants)
                        ? 0
                        : 1;
        EXPECT_GE(open, 3);
    }
}

TEST(Overworld, HasEveryBiomeHighPeaksAndDeepSeasWithNoWallsBetweenBiomes) {
    const Recipe recipe = load_recipe("overworld");
    TerrainSampler sampler(recipe, recipe.tape, 1);
    std::vector<Vec3> positions = grid_of(60, 100);
    sampler.set(positions);
    const std::vector<double> heights = sampler.surface();
    EXPECT_GT(std::ranges::max(heights), 350);
    EXPECT_LT(std::ranges::min(heights), -30);
    std::vector<std::vector<double>> shares;
    for (const Biome& biome : recipe.biomes) shares.push_back(sampler.columns().at(biome.share, 0));
    const std::vector<glm::vec3> tints = sampler.tints();

    for (Vec3& position : positions) position.x += 1;
    sampler.set(positions);
    const std::vector<glm::vec3> next_tints = sampler.tints();
    ASSERT_EQ(shares.size(), 7U);
    for (const std::vector<double>& share : shares) EXPECT_GT(std::ranges::count(share, 1.0), 50);
    for (std::size_t i = 0; i < positions.size(); ++i) {
        double sum = 0;
        for (const std::vector<double>& share : shares) sum += share[i];
        ASSERT_NEAR(sum, 1, 1e-9);
        ASSERT_LT(glm::distance(tints[i], next_tints[i]), 0.15);
    }
}

TEST(Overworld, ARiverCanBeFollowedToTheOpenSea) {
    const Recipe recipe = load_recipe("overworld");
    TerrainSampler sampler(recipe, recipe.tape, 1);
    const auto lowest_near = [&](Vec3 position, int reach) {
        std::vector<Vec3> across;
        for (int x = -reach; x <= reach; x += 2) across.push_back(position + Vec3(x, 0, 0));
        sampler.set(across);
        const std::vector<double> heights = sampler.surface(),
                                  ocean = sampler.columns().at(recipe.biomes[0].share, 0);
        const auto lowest =
            static_cast<std::size_t>(std::ranges::min_element(heights) - heights.begin());
        return std::pair(Vec3(across[lowest].x, heights[lowest], position.z), ocean[lowest] == 1);
    };
    auto at = lowest_near({}, 900);
    int steps = 0;
    for (; !at.second && steps < 2000; ++steps) {
        ASSERT_LT(at.first.y, -1) << at.first.z;
        at = lowest_near(at.first + Vec3(0, 0, 8), 40);
    }
    EXPECT_TRUE(at.second && steps > 50) << steps;
}

TEST(Overworld, CavesLeadFromTheOpenAirToIceWaterAndRooms) {
    TestWorld test(load_recipe("overworld"), {.cache_bytes = std::size_t{1} << 30});
    const Recipe& recipe = test.world.recipe();
    VoxelReader reader(test.world);
    Evaluator evaluator(recipe.tape);
    std::unordered_map<ChunkPos, RowMask, ChunkPosHash>
        unvisited;  // At first, what is under the ground.
    const auto take = [&](VoxelPos p) {
        const auto [entry, is_new] = unvisited.try_emplace(chunk_of(p));
        const VoxelPos origin = origin_of(chunk_of(p));
        if (is_new) {
            evaluator.set_tile(origin.x, origin.z);
            evaluator.test(recipe.solid, origin.y, entry->second);
        }
        std::uint32_t& row = entry->second[index_in_chunk(p) / chunk_edge];
        return std::exchange(row, row & ~(1U << (p.x & 31))) != row;
    };

    TerrainSampler sampler(recipe, recipe.tape, 1);
    std::vector<Vec3> positions = grid_of(50, 12);
    sampler.set(positions);
    std::vector<double> heights = sampler.surface();
    for (double& y : heights) y -= 2;
    const std::vector<double> carved = sampler.columns().at(recipe.carved, heights);
    std::deque<VoxelPos> pending;
    for (std::size_t i = 0; i < positions.size(); ++i) {
        const VoxelPos mouth = voxel_at({positions[i].x, heights[i], positions[i].z});
        if (carved[i] > 0.5 && test.world.lighting().at(mouth)[3] == max_light)
            pending.push_back(mouth);
    }
    std::set<std::string> wanted = {"limestone",  "dripstone", "ice",    "water",
                                    "flagstones", "gold",      "crystal"};
    std::set<Material> met;
    for (int count = 0; !pending.empty() && !wanted.empty() && count < 6'000'000;
         ++count, pending.pop_front()) {
        for (int side = 0; side < 6; ++side) {
            const VoxelPos next = pending.front().along(side / 2, side % 2 * 2 - 1);
            const Material material = reader.at(next);
            if (met.insert(material).second) wanted.erase(recipe.materials[material].name);
            if (!recipe.materials.is_full(material) && take(next)) pending.push_back(next);
        }
    }
    EXPECT_THAT(wanted, testing::IsEmpty());
}

TEST(Overworld, TreesAreWholeAndEqualInAnyLoadOrder) {
    const Recipe recipe = load_recipe("overworld");
    const VoxelBox wood{{60, -8, -1100}, {187, 79, -973}};
    std::vector<ChunkPos> positions = list_chunks(wood, 999, "");
    std::set<std::uint64_t> hashes;
    Random random(1);
    for (int round = 0; round < 3; ++round) {
        TestWorld test(recipe);
        for (std::size_t i = positions.size(); i > 1; --i)
            std::swap(positions[i - 1], positions[random.next() % i]);
        for (const ChunkPos pos : positions) (void)test.world.chunk(pos);
        hashes.insert(hash_voxels(test.world, wood));
    }
    EXPECT_EQ(hashes.size(), 1U);

    // Each is found again point by point, and nothing of it may be missing.
    TestWorld test(recipe);
    int trees = 0, on_borders = 0;
    for (const Scatter& scatter : recipe.scatters) {
        if (scatter.prefabs.empty() || scatter.is_cover()) continue;
        for (const auto& [column, roll] : candidates_in(scatter, wood)) {
            if (roll >= plain_values(recipe.tape, column)[scatter.chance]) continue;
            VoxelPos root{column.x, wood.max.y, column.z};
            while (plain_values(recipe.tape, root.along(1, -1))[recipe.ground] <= 0) --root.y;
            if (plain_values(recipe.tape, root)[scatter.where.value_or(scatter.chance)] <= 0)
                continue;
            const Placed placed = prefab_at(scatter, root);
            ++trees;
            on_borders += chunks_of(placed.box).volume() > 1 ? 1 : 0;
            for (const ChunkPos pos : list_chunks(placed.box, 8, "")) {
                std::array<std::uint8_t, chunk_volume> slots{};
                std::vector<Material> palette = {Material::air};
                Canvas alone(voxels_of(pos), slots, palette, nullptr, recipe.materials);
                placed.draw(alone);
                ASSERT_FALSE(placed.box.clipped(voxels_of(pos)).any_of([&](VoxelPos p) {
                    return alone.is_full(p) && !recipe.materials.is_full(test.world.at(p));
                }));
            }
        }
    }
    EXPECT_GT(trees, 100);
    EXPECT_GT(on_borders, 30);
}

TEST(Overworld, NothingLiesAboveAColumnsCeilingAndCoverIsWhereThePlainRuleSays) {
    const std::string land =
        stone_where("40 * perlin(x / 50, z / 50) + 9 * perlin(x / 9, y / 7, z / 9) - y") + R"toml(
[materials.fern]
shape = "plant"
[[scatter]]
material = "fern"
spacing = 2
chance = "0.5 + perlin(x / 9, z / 9)"
where = "y % 7 > 1"
shape = )toml";
    for (const int direction : {1, -1}) {
        TestWorld test(recipe_from(land + (direction > 0 ? "'standing'" : "'hanging'")));
        const Recipe& recipe = test.world.recipe();
        const Scatter& scatter = recipe.scatters[0];
        const VoxelBox box{{-20, -40, -20}, {20, 60, 20}};
        std::int64_t expected = 0;
        for (const auto& [column, roll] : candidates_in(scatter, box)) {
            for (VoxelPos p = column; p.y <= box.max.y; ++p.y) {
                const std::vector<double> here = plain_values(recipe.tape, p);
                const bool grows =
                    roll < here[scatter.chance] && here[scatter.where.value_or(0)] > 0 &&
                    here[recipe.ground] <= 0 &&
                    plain_values(recipe.tape, p.along(1, -direction))[recipe.ground] > 0;
                ASSERT_EQ(recipe.materials.is_plant(test.world.at(p)), grows);
                ASSERT_EQ(recipe.materials.is_full(test.world.at(p)), here[recipe.ground] > 0);
                expected += grows ? 1 : 0;
            }
        }
        EXPECT_GT(expected, 10);
        EXPECT_EQ(count_voxels(test.world, box).back(), expected);
    }
}

TEST(Biomes, ShareEachColumnInOrderAndExplainTheirMistakes) {
    const auto recipe = [](const std::string& first, const std::string& more = "") {
        return stone_where("10 * near + 20 * far + slope(3 * x + 4 * z) - y") +
               "\n[[biomes]]\nname = 'near'\ncolor = '#000000'\nwhere = '" + first +
               "'\n[[biomes]]\nname = 'far'\ncolor = '#ffffff'\n" + more;
    };
    TestWorld test(recipe_from(recipe("1 - (x - 0.5) / 10")));
    for (const auto& [x, height] : {std::pair{-9, 15}, {0, 15}, {5, 20}, {30, 25}})
        EXPECT_EQ(count_voxels(test.world, {{x, 0, 0}, {x, 99, 0}})[0], 100 - height) << x;
    const auto failure = [](const std::string& text) {
        return refusal([&] { (void)recipe_from(text); });
    };
    EXPECT_THAT(failure(recipe("y")), HasSubstr("depends on y"));
    EXPECT_THAT(failure(recipe("far")), HasSubstr("cycle"));
    EXPECT_THAT(failure(recipe("1", "[fields]\nnear = 1")), HasSubstr("already a field"));
    EXPECT_THAT(failure(recipe("1", "[[biomes]]\nname = 'far'")), HasSubstr("two biomes"));
}

TEST(Plane, TakesAChainAsLongAsATapeAllows) {
    std::string sum = "0";
    for (int i = 0; i < 8000; ++i) sum += "+x+z";
    TestWorld test("(" + sum + ") / 8000 - y");
    EXPECT_EQ(count_voxels(test.world, {{3, 0, 4}, {3, 31, 4}})[1], 8);
}

TEST(CoarseTape, SkipsJustTheOctavesThatAreFinerThanTheStep) {
    const Recipe recipe =
        recipe_from(stone_where("ridged_perlin(x / 64, 3 + z * 0.015625, octaves = 6)"));
    const auto skipped = [&](double step) {
        const Tape tape = recipe.tape.coarsened(step);
        return tape.noise_of(tape[recipe.density]).skipped;
    };
    EXPECT_EQ(skipped(2), 0);
    EXPECT_EQ(skipped(5), 2);
    EXPECT_EQ(skipped(1000), 5);
    const auto mean = [&](const Tape& tape) {
        TerrainSampler sampler(recipe, tape, 1);
        sampler.set(grid_of(40, 37));
        const std::vector<double> values = sampler.columns().at(recipe.density, 0);
        return std::accumulate(values.begin(), values.end(), 0.0) /
               static_cast<double>(values.size());
    };
    EXPECT_NEAR(mean(recipe.tape.coarsened(1000)), mean(recipe.tape), 0.02);
}

}  // namespace
}  // namespace karst
