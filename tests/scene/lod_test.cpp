#include <map>
#include <set>

#include "support/shown_pieces.hpp"
#include "support/support.hpp"

namespace karst {
namespace {

constexpr const char* rolling =
    "60 * perlin(x / 300, z / 300, octaves = 5) + 9 * perlin(x / 20, y / 12, z / 20) - y";

Vec3 metres_of(LodPoint point, LodNode lod_node) {
    return lod_node.corner() +
           Vec3(point[0], point[1], point[2]) * (1.0 * lod_node.side() / lod_units);
}

/// By the divergence theorem, so it is right only for a closed mesh that faces outwards.
double volume_of(const LodMesh& mesh, LodNode lod_node) {
    double volume = 0;
    const auto corner = [&](std::size_t i) {
        return metres_of(mesh.vertices[mesh.indices[i]].position, lod_node) - lod_node.corner() +
               77.0;
    };
    for (std::size_t i = 0; i < mesh.indices.size(); i += 3)
        volume += glm::dot(corner(i), glm::cross(corner(i + 1), corner(i + 2))) / 6;
    return volume;
}

TEST(LodMesher, MakesClosedSolidsAsLargeAsTheGroundAtEveryLevel) {
    for (const auto ground : {stone_where, rock_where}) {
        TestWorld test(recipe_from(ground(rolling)));
        LodMesher mesher(test.world.recipe());
        for (const int level : {1, 2, 3}) {
            const LodNode lod_node = LodNode::holding({3, -1, -2}, level);
            double solid = 0;
            lod_node.chunks().for_each([&](ChunkPos pos) {
                for (const std::uint32_t row :
                     test.world.chunk(pos)->mark([](Material m) { return m != Material::air; }))
                    solid += std::popcount(row);
            });
            const LodView view = mesher.mesh(lod_node, {});
            ASSERT_TRUE(view.mesh && view.mesh->ends[0] > 0);
            EXPECT_NEAR(volume_of(*view.mesh, lod_node) / solid, 1, 0.005) << level;
        }
    }
}

TEST(LodMesher, NeighboursShareTheirBorderVerticesEvenFarFromTheOrigin) {
    const Recipe recipe = recipe_from(stone_where(rolling));
    LodMesher mesher(recipe);
    for (const std::int32_t x : {0, 31'000'000}) {
        const LodNode west = LodNode::holding({x, -1, 0}, 3), east{3, west.first.along(0, 8)};
        const auto border = [&](LodNode lod_node, int plane) {
            const auto mesh = mesher.mesh(lod_node, {}).mesh;
            std::set<std::array<int, 2>> points;
            for (const std::uint32_t index : std::span(mesh->indices).first(mesh->ends[0])) {
                if (const LodPoint p = mesh->vertices[index].position; p[0] == plane)
                    points.insert({p[1], p[2]});
            }
            return points;
        };
        EXPECT_GT(border(west, lod_units).size(), 5U);
        EXPECT_EQ(border(west, lod_units), border(east, 0));
    }
}

TEST(LodMesher, StandsTreesWhereTheChunksWillHaveThem) {
    TestWorld test(load_recipe("overworld"));
    LodMesher mesher(test.world.recipe());
    for (int level = 1; level <= LodMesh::last_with_prefabs; ++level) {
        const LodNode lod_node = LodNode::holding(chunk_of({100, 30, -1000}), level);
        const auto mesh = mesher.mesh(lod_node, {}).mesh;
        const auto in_trees = std::ranges::count_if(mesh->boxes, [&](const LodBox& box) {
            return test.world.materials().is_full(test.world.at(
                voxel_at((metres_of(box.min, lod_node) + metres_of(box.max, lod_node)) / 2.0)));
        });
        EXPECT_GT(mesh->boxes.size(), 60U);
        EXPECT_GT(in_trees, std::ssize(mesh->boxes) * 95 / 100) << level;
    }
    const auto beyond = mesher.mesh(LodNode::holding(chunk_of({100, 30, -1000}), 4), {}).mesh;
    EXPECT_GT(
        std::ranges::count_if(beyond->vertices, [](const LodVertex& v) { return v.canopy.a > 70; }),
        100);
}

TEST(LodMesher, MeasuresTheSeaToItsBedBesideSheerWalls) {
    const Recipe recipe = recipe_from(R"toml(
terrain = { material = "stone", density = "max(-6 - y, 7 - length(x - 30, z - 30))", flood = { y = -1, material = "water" } }
materials = { stone = {}, water.shape = "liquid" }
)toml");
    const LodNode lod_node{1, {0, -2, 0}};
    const auto mesh = LodMesher(recipe).mesh(lod_node, {}).mesh;
    for (const std::uint32_t index : std::span(mesh->indices).first(mesh->ends[0])) {
        const LodVertex& vertex = mesh->vertices[index];
        if (glm::distance(metres_of(vertex.position, lod_node), Vec3(30, 0, 30)) < 7.5) continue;
        ASSERT_NEAR(vertex.sea_depth / LodVertex::depth_steps - LodVertex::most_clear, 5.875, 0.25);
    }
}

TEST(LodSelector, ShowsEachPlaceExactlyOnceAtEveryMomentOfAFlight) {
    TestWorld test(recipe_from(stone_where("30 * perlin(x / 200, z / 200, octaves = 4) - y")));
    TerrainSampler sampler(test.world.recipe(), test.world.recipe().tape, 1);
    Scene scene(test.world, {.view = 1500, .detail = 64});
    ShownPieces shown;
    const auto use = [&](const std::vector<MeshChange>& changes) { shown.apply(changes); };
    Vec3 eye(0, 40, 0);
    scene.load({eye}, use);
    Random random(1);
    std::set<int> levels;
    for (int frame = 0; frame < 300; ++frame) {
        eye += Vec3(3, frame < 150 ? 0.4 : -0.4, 1);
        use(scene.update({eye}));
        // The workers are now behind and now ahead.
        if (frame % 20 == 19) scene.load({eye}, use);
        ASSERT_EQ(shown.doubles(), 0) << frame;
        std::vector<Vec3> positions;
        while (positions.size() < 40)
            positions.push_back(eye + YawPitch{random.real(0, 360), 0}.forward() * 1450.0 *
                                          std::pow(random.real(), 2));
        sampler.set(positions);
        const std::vector<double> heights = sampler.surface();
        for (std::size_t i = 0; i < positions.size(); ++i) {
            const auto level = shown.level_at({positions[i].x, heights[i] - 0.6, positions[i].z});
            ASSERT_TRUE(level) << frame;
            levels.insert(level.value_or(-1));
            if (frame % 20 != 19 || level.value_or(0) < 2) continue;
            // Though most LOD nodes are not looked at in most frames, none is late to split or to
            // join.
            const auto part_of_limit = [&](int at) {
                return LodNode::holding(
                           chunk_of(voxel_at({positions[i].x, heights[i] - 0.6, positions[i].z})),
                           at)
                           .distance_to(eye) /
                       std::min(LodSelector::split_distance(64, at), 1500.0);
            };
            ASSERT_GE(part_of_limit(level.value_or(0)), 1) << frame;
            ASSERT_LE(part_of_limit(level.value_or(0) + 1), 1.04) << frame;
        }
    }
    EXPECT_THAT(levels, testing::ElementsAre(0, 1, 2, 3, 4, 5));

    eye = {1e6, 40, -1e6};
    scene.load({eye}, use);
    for (const auto& piece : shown.all()) ASSERT_LT(piece.first.distance_to(eye), 2200);
    scene.set_view(100);
    scene.load({eye}, use);
    EXPECT_TRUE(scene.has_loaded(chunk_of(voxel_at(eye))) &&
                shown.level_at(eye * Vec3(1, 0, 1)) == 0);
    for (const auto& piece : shown.all()) ASSERT_EQ(piece.first.level, 0);
}

TEST(LodSelector, ACoarseViewAndTheGroundUnderfootComeFirst) {
    ThreadPool jobs{ThreadPool::Cooperative{}};
    World world(recipe_from(stone_where("30 * perlin(x / 200, z / 200, octaves = 4) - y")), jobs);
    Scene scene(world, {.view = 2048});
    const Viewer viewer{{5, 20, 5}};
    while (!scene.stats().is_covered ||
           ChunkBox{}.grown(1).any_of([&](ChunkPos pos) { return !scene.has_loaded(pos); })) {
        (void)scene.update(viewer);
        jobs.run_slice(0);
    }
    const SceneStats first = scene.stats();
    scene.load(viewer, [](const std::vector<MeshChange>&) {});
    EXPECT_LT(first.meshes, scene.stats().meshes / 4);
    EXPECT_LT(first.lod_nodes, scene.stats().lod_nodes / 2);
}

TEST(LodSelector, GetsItsTurnWhenTheWorkersNeverCatchUpWithAViewer) {
    ThreadPool jobs{ThreadPool::Cooperative{}};
    World world(recipe_from(stone_where("8 - y")), jobs);
    Scene scene(world, {.view = 600, .detail = 64});
    EXPECT_TRUE(eventually([&, x = 0.0]() mutable {
        (void)scene.update({{x += 1, 20, 5}});
        jobs.run_slice(0);
        return scene.stats().lod_nodes > 0;
    }));
}

TEST(LodSelector, FindsNewRootsOnAFlightLongerThanTheView) {
    TestWorld test("-y");
    Scene scene(test.world, {.view = 300, .detail = 64, .content = SceneContent::colliders});
    ShownPieces shown;
    for (Vec3 eye(0, 150, 0); eye.x < 1500; eye.x += 7) {
        scene.load({eye}, [&](const std::vector<MeshChange>& changes) { shown.apply(changes); });
        ASSERT_TRUE(shown.level_at({eye.x + 255, -0.5, 0})) << eye.x;
    }
    for (const auto& piece : shown.all()) EXPECT_GT(piece.first.corner().x, 600);
}

TEST(LodSelector, EachDoublingOfTheViewAddsAboutAsMuchAsTheLast) {
    TestWorld test("30 * perlin(x / 200, z / 200, octaves = 4) - y");
    Scene scene(test.world, {.detail = 64});
    std::vector<double> triangles;
    for (const double view : {1024, 2048, 4096, 8192}) {
        scene.set_view(view);
        scene.load({{0, 40, 0}}, [](const std::vector<MeshChange>&) {});
        triangles.push_back(static_cast<double>(scene.stats().triangles));
    }
    EXPECT_GT(triangles[3], triangles[2]);
    EXPECT_LT(triangles[3] - triangles[2], 2 * (triangles[1] - triangles[0]));
}

TEST(LodSelector, DrawsInUnderItsMemoryBudget) {
    TestWorld test("30 * perlin(x / 200, z / 200, octaves = 4) - y");
    constexpr std::size_t budget = 24 << 20;
    Scene scene(test.world, {.view = 8192, .detail = 64, .mesh_bytes = budget});
    scene.load({{0, 40, 0}}, [](const std::vector<MeshChange>&) {});
    EXPECT_LT(scene.stats().reach, 6000);
    EXPECT_LE(scene.stats().mesh_bytes, 2 * budget);
}

TEST(LodSelector, FollowsEditsAndRecipesToWhatAFreshOneShows) {
    const auto meshes_of = [](const ShownPieces& shown) {
        std::map<std::array<int, 4>, LodMesh> meshes;
        for (const auto& [lod_node, change] : shown.all()) {
            if (!change.far) continue;
            LodMesh& mesh =
                meshes[{lod_node.level, lod_node.first.x, lod_node.first.y, lod_node.first.z}] =
                    *change.far;
            std::ranges::sort(mesh.boxes, {}, &LodBox::min);
        }
        return meshes;
    };
    TestWorld test("-y");
    const SceneOptions options{.view = 900, .detail = 64};
    ShownPieces followed, fresh;
    {
        Scene scene(test.world, options);
        const auto load = [&] {
            scene.load({{0, 9, 0}},
                       [&](const std::vector<MeshChange>& changes) { followed.apply(changes); });
        };
        load();
        const auto before = meshes_of(followed);
        test.fill({600, 0, 0}, {600, 400, 0}, "brick");
        (void)scene.update({{0, 9, 0}});
        test.world.apply({Sphere{{-200, 0, 256}, 20}, Material::air});
        load();
        EXPECT_NE(meshes_of(followed), before);
        scene.change_recipe({recipe_from(stone_where("x / 9 - y"))});
        load();
    }
    Scene(test.world, options).load({{0, 9, 0}}, [&](const std::vector<MeshChange>& changes) {
        fresh.apply(changes);
    });
    EXPECT_TRUE(meshes_of(followed) == meshes_of(fresh));
    EXPECT_TRUE(fresh.level_at({600, 390, 0}));
}

TEST(HiddenVoxels, HoldsJustTheVoxelsAmongOpaqueOnesAndSparesTheirFaces) {
    TestWorld test(recipe_from(stone_where("9 + 30 * perlin(x / 9, y / 9, z / 9)") +
                               "\n[materials.rock]\nshape = 'smooth'\n[[regions]]\nmaterial = "
                               "'rock'\nwhere = 'perlin(x / 7, y / 7, z / 7, seed = 1)'"));
    Neighbourhood around{{}, test.world.materials()};
    ChunkBox{}.grown(1).for_each(
        [&](ChunkPos p) { around.chunks[index_around(p)] = test.world.chunk(p); });
    HiddenVoxels hidden;
    ASSERT_TRUE(hidden.find(around));
    voxels_of({}).grown(HiddenVoxels::margin).for_each([&](VoxelPos p) {
        const bool is_exposed = VoxelBox{p, p}.grown(1).any_of(
            [&](VoxelPos q) { return around.material(q) == Material::air; });
        ASSERT_NE(hidden.holds(p), is_exposed);
    });
    const ChunkMesh mesh = ChunkMesher().mesh(around);
    EXPECT_LT(mesh.smooth.indices.size(), SmoothMesher().mesh(around).indices.size() * 2 / 3);
    EXPECT_LT(mesh.quads(), BlockMesher().mesh(around, RenderBucket::solid).quads.size() * 2 / 3);
}

TEST(Scene, KeepsLiquidsTintsAndBuriedFacesAsFreshMeshesWouldHaveThem) {
    TestWorld test(recipe_from(R"toml(
[terrain]
material = "stone"
density = "14 * perlin(x / 20, z / 20) - 3 - y"
flood = { y = 1, material = "water" }
[[regions]]
material = "rock"
where = "y < -6"
[[biomes]]
name = "east"
where = "x / 30"
color = "#000000"
tint = "#ff4080"
[materials]
stone = { tinted = true }
rock = { shape = "smooth" }
water = { shape = "liquid" }
glass = { absorb = [0, 0, 0, 0] }
)toml"));
    Scene scene(test.world, {.view = 40});
    ShownPieces shown;
    MeshQueue fresh(test.world);
    Random random(2);
    for (int round = 0; round < 25; ++round) {
        const Vec3 centre(random.real(-5, 5), random.real(-16, 5), random.real(-5, 5));
        test.world.apply(
            {Sphere{centre, random.real(0.8, 2.5)}, static_cast<Material>(random.integer(0, 4))});
        test.world.authority().flow(0.3);
        scene.load({}, [&](const std::vector<MeshChange>& changes) { shown.apply(changes); });
        ChunkBox{{-1, -1, -1}, {}}.for_each([&](ChunkPos pos) {
            const ChunkView expected = fresh.mesh({pos}, MeshQueue::Patience::all)->view;
            ASSERT_EQ(shown.all().contains({0, pos}), expected.mesh != nullptr);
            if (!expected.mesh) return;
            ASSERT_TRUE(*shown.all().at({0, pos}).view.mesh == *expected.mesh) << round;
            ASSERT_TRUE(*shown.all().at({0, pos}).view.colors == *expected.colors) << round;
        });
    }
}

}  // namespace
}  // namespace karst
