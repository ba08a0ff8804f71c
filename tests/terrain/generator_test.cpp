#include <set>

#include "support/plain_field.hpp"
#include "support/support.hpp"
#include "world/queries.hpp"

namespace karst {
namespace {

/// One voxel, by the rules as docs/recipes.md gives them.
Material plain_voxel(const Recipe& recipe, VoxelPos p) {
    if (recipe.floor && p.y <= recipe.floor->y) return recipe.floor->material;
    const std::vector<double> here = plain_values(recipe.tape, p);
    if (here[recipe.solid] <= 0 || here[recipe.carved] > 0) return Material::air;
    Material material = recipe.material;
    for (const Layer& layer : recipe.layers) {
        bool near_air = false;
        for (int up = 1; up <= layer.depth && here[layer.where] > 0; ++up) {
            near_air = near_air || plain_values(recipe.tape, p.moved(0, up, 0))[recipe.solid] <= 0;
        }
        if (near_air) {
            material = layer.material;
            break;
        }
    }
    for (const Lode& lode : recipe.lodes) {
        if (here[lode.where] > 0 && std::count(lode.hosts.begin(), lode.hosts.end(), material) > 0)
            material = lode.material;
    }
    return material;
}

const std::string overhangs = stone_where("9 * perlin(x / 20, y / 7, z / 20) - y / 9") + R"toml(
top = 20
carve = "simplex(x / 9, y / 9, z / 9) - 0.4"
floor = { y = -40, material = "brick" }
[materials.moss]
[materials.gem]
[[layers]]
material = "moss"
depth = 2
where = "perlin(x / 5, y / 5, z / 5)"
[[layers]]
material = "brick"
depth = 35
[[lodes]]
material = "gem"
in = ["stone", "brick"]
scale = 6
threshold = 0.1
min_y = -45
max_y = 3
[[lodes]]
material = "air"
in = "gem"
scale = 4
threshold = 0
where = "x > 0"
)toml";

TEST(Generator, MatchesThePlainRules) {
    Random random(1);
    for (const Recipe& recipe :
         {load_recipe("hills"), load_recipe("flat"), recipe_from(overhangs)}) {
        Generator generator(recipe);
        std::set<Material> seen;
        ChunkBox{{-1, -3, 0}, {0, 2, 0}}.for_each([&](ChunkPos pos) {
            const Chunk chunk = generator.generate(pos);
            for (int probe = 0; probe < 400; ++probe) {
                const VoxelPos p = origin_of(pos).moved(
                    random.integer(0, 31), random.integer(0, 31), random.integer(0, 31));
                ASSERT_EQ(chunk.at(index_in_chunk(p)), plain_voxel(recipe, p))
                    << p.x << " " << p.y << " " << p.z;
                seen.insert(chunk.at(index_in_chunk(p)));
            }
        });
        EXPECT_GE(seen.size(), 5);
    }
}

TEST(Generator, LayersTopAndThresholdLieWhereTheRecipeSays) {
    const auto name_at = [](const World& world, int y) {
        return world.materials()[world.at({3, y, -3})].name;
    };
    const TestWorld flat(load_recipe("flat"));
    for (const auto& [y, name] :
         std::vector<std::pair<int, std::string>>{{0, "air"},
                                                  {-1, "grass"},
                                                  {-2, "dirt"},
                                                  {-4, "dirt"},
                                                  {-5, "stone"},
                                                  {-63, "stone"},
                                                  {-64, "bedrock"},
                                                  {-world_limit, "bedrock"}}) {
        EXPECT_EQ(name_at(flat.world, y), name) << y;
    }
    const TestWorld band(recipe_from(stone_where("y") + "threshold = 4.5\ntop = 9"));
    for (int y = 0; y < 12; ++y)
        EXPECT_EQ(name_at(band.world, y), y >= 5 && y <= 9 ? "stone" : "air") << y;
}

TEST(Generator, ScalingTheDensityChangesNothing) {
    std::set<std::uint64_t> hashes;
    for (const std::string scale : {"1", "1000", "0.001"}) {
        hashes.insert(
            hash_voxels(TestWorld(scale + " * (9 * perlin(x / 20, y / 20, z / 20) - y)").world,
                        VoxelBox{}.grown(20)));
    }
    EXPECT_EQ(hashes.size(), 1);
}

TEST(Generator, FormulasKeepTheirDetailFarAway) {
    const TestWorld far("9 - length(x - 1e9, y + 1e9, z - 1e9)"), near("9 - length(x, y, z)");
    const VoxelPos centre{1'000'000'000, -1'000'000'000, 1'000'000'000};
    EXPECT_EQ(hash_voxels(far.world, VoxelBox{centre, centre}.grown(12)),
              hash_voxels(near.world, VoxelBox{}.grown(12)));
}

TEST(Hills, HasLodesAndCavesThatOpenToTheSky) {
    const TestWorld hills(load_recipe("hills"));
    const World& world = hills.world;
    const auto underground = count_voxels(world, {{-64, -40, -64}, {64, -8, 64}});
    for (const char* name : {"air", "stone", "dirt", "sand", "ore"})
        EXPECT_GT(underground[static_cast<int>(world.materials().require(name, {}))], 100) << name;

    int mouths = 0;
    ChunkBox{{-3, 0, -3}, {3, 0, 3}}.for_each([&](ChunkPos pos) {
        const auto tops = find_tops(world, pos.x, pos.z, -64, 256);
        for (int i = 0; i < chunk_area; ++i) {
            ASSERT_LT(tops[i].y, 110);
            if (i % chunk_edge > 0 && tops[i - 1].y - tops[i].y > 6) ++mouths;
        }
    });
    EXPECT_GT(mouths, 10);
}

// Saved worlds regenerate their terrain, so these may change only with `generator_version`.
TEST(Golden, HashesHoldAcrossInstructionSetsThreadsAndLoadOrders) {
    const std::string everything = stone_where(
        "6 * ridged_simplex(x / 30, z / 30, octaves = 3) + 5 * simplex(x / 9 + sin(y / 4), y / 9, "
        "z / 9)"
        " + 9 * cellular(x / 7, y / 7, z / 7) ^ 1.3 - exp(cos(x / 5)) + cellular(x / 4, z / 4) - "
        "y");
    const VoxelBox near{{-40, -70, -40}, {40, 110, 40}},
        far{{999'999'970, -70, -1'000'000'040}, {1'000'000'040, 110, -999'999'970}};
    const std::vector<std::tuple<Recipe, VoxelBox, std::uint64_t>> cases = {
        {load_recipe("hills", 1), near, 0x5124ce6c00a0cdf0U},
        {load_recipe("hills", -5), far, 0x56a8810eb9a3111eU},
        {load_recipe("ice-cave"), VoxelBox{}.grown(20), 0xf11377da7404067bU},
        {load_recipe("sea-cave", -3),
         {{999'999'900, -12, 0}, {1'000'000'000, 12, 30}},
         0x9e49fc495b7652dU},
        {load_recipe("dungeon", 3), far, 0xac9259546862a961U},
        {load_recipe("overworld"), {{300, -130, -1000}, {420, 100, -850}}, 0x6244994446e580baU},
        {load_recipe("overworld", 3), far, 0xbe93402e1747024eU},
        {load_recipe("karst", 2), {{900, 70, -1030}, {1020, 170, -930}}, 0x5e827b7c4e1e4bffU},
        {load_recipe("karst", 3), far, 0xf6642651844ec9d8U},
        {load_recipe("alpine"), {{-40, 90, -40}, {40, 330, 40}}, 0x288d1aba1ed9cb4bU},
        {load_recipe("canyon", -2),
         {far.min.along(1, 130), far.max.along(1, 250)},
         0xc7caf4bc46d8c78eU},
        {load_recipe("flat"), near, 0x6e44ca875150f442U},
        {recipe_from(overhangs), near, 0x393c5540fd8d8c89U},
        {recipe_from(everything), far, 0x6fc93416e1d38b19U}};
    Random random(1);
    on_every_simd([&] {
        for (const auto& [recipe, box, expected] : cases) {
            for (const int threads : {1, 4}) {
                ThreadPool jobs(threads);
                const World world(recipe, jobs);
                const std::vector<ChunkPos> positions = list_chunks(box, 999, "");
                for (int i = 0; i < 40; ++i)
                    (void)world.chunk(positions[random.next() % positions.size()]);
                EXPECT_EQ(hash_voxels(world, box), expected);
            }
        }
    });
}

}  // namespace
}  // namespace karst
