// The horizon, the map and the spawn sample a recipe with no chunks. They must agree with the
// generator.
#include "lod/coarse_ground.hpp"
#include "support/support.hpp"
#include "terrain/terrain_sampler.hpp"
#include "world/queries.hpp"

namespace karst {
namespace {

constexpr const char* layered = R"toml(
[terrain]
density = "20 * perlin(x / 90, z / 90, octaves = 3) - y"
material = "stone"
[[layers]]
material = "sand"
depth = 2
where = "x > 12"
[[layers]]
material = "grass"
depth = 1
where = "z > 20"
[[regions]]
material = "slate"
where = "z < -8"
[[stains]]
color = "#ff0000"
where = "x < -20"
[materials]
stone = {}
sand = {}
grass = {}
slate = {}
)toml";

TEST(TerrainSampler, FindsTheHeightMaterialAndStainThatChunksHave) {
    TestWorld test(recipe_from(layered));
    const Recipe& recipe = test.world.recipe();
    TerrainSampler sampler(recipe, recipe.tape, 1);
    std::set<Material> seen;
    ChunkBox{{-1, 0, -1}, {}}.for_each([&](ChunkPos pos) {
        const auto tops = find_tops(test.world, pos.x, pos.z, -64, 64);
        std::vector<Vec3> positions;
        for (int z = 0; z < chunk_edge; ++z) {
            for (int x = 0; x < chunk_edge; ++x)
                positions.push_back(corner_of(origin_of(pos)) + Vec3(x + 0.5, 0, z + 0.5));
        }
        sampler.set(positions);
        const std::vector<double> heights = sampler.surface();
        for (int i = 0; i < chunk_area; ++i) positions[i].y = heights[i];
        sampler.set(positions);
        const std::vector<GroundSample> samples = sampler.ground(std::vector<double>(chunk_area));
        for (int i = 0; i < chunk_area; ++i) {
            // Half a voxel, and the last step of the search.
            ASSERT_NEAR(heights[i], tops[i].y + 1, 0.6);
            ASSERT_EQ(samples[i].material, tops[i].material)
                << positions[i].x << " " << positions[i].z;
            ASSERT_EQ(samples[i].top.r > 2 * samples[i].top.g, tops[i].stain != Stain::none)
                << positions[i].x;
            seen.insert(tops[i].material);
        }
    });
    EXPECT_EQ(seen.size(), 4U);
}

TEST(CoarseGround, IsSolidWhereChunksAre) {
    for (const std::string more :
         {"", "carve = '9 - abs(x - 30)'",
          "carve = '9 - abs(x - 30)'\nfloor = { y = 6, material = 'stone' }"}) {
        TestWorld test(
            recipe_from("[materials.stone]\n[terrain]\nmaterial = 'stone'\n"
                        "density = '30 + 12 * perlin(x / 90, z / 90) - y'\n" +
                        more));
        const LodNode node{1, {}};
        ChunkDensities densities;
        ASSERT_EQ(CoarseGround(test.world.recipe(), 1).sample(node, densities), Coverage::some);
        int compared = 0;
        VoxelBox{{}, {LodNode::cells, LodNode::cells, LodNode::cells}}.for_each([&](VoxelPos cell) {
            const Vec3 position = corner_of(cell) * node.step();
            const auto is_solid = [&](VoxelPos p) { return test.world.at(p) != Material::air; };
            const VoxelPos voxel = voxel_at(position);
            // Within a voxel of the surface, either answer is right.
            if (VoxelBox{voxel, voxel}.grown(1).any_of(
                    [&](VoxelPos p) { return is_solid(p) != is_solid(voxel); }))
                return;
            ++compared;
            ASSERT_EQ(densities[index_in_chunk(cell.moved(1, 1, 1))] > 0, is_solid(voxel))
                << more << " at " << voxel.x << " " << voxel.y;
        });
        EXPECT_GT(compared, 20'000);
    }
}

}  // namespace
}  // namespace karst
