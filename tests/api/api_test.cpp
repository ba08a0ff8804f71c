// The library, through its public headers alone.
#include <cfenv>

#include <thread>

#include "api/api_support.hpp"

namespace api_test {
namespace {

/// What a renderer would hold. It checks that each change makes sense after those before.
struct Mirror {
    struct Mesh {
        std::vector<karst_vertex> vertices;
        std::vector<karst_color> colors;
        std::vector<std::uint32_t> indices;
    };

    void load(World& world) {
        kinds = {};
        do {
            for (const karst_change& change : world.poll()) take(change);
        } while (!world.wait(0.01));
    }
    void take(const karst_change& change) {
        const Cell chunk = std::to_array(change.chunk);
        ++kinds.at(change.kind);
        ASSERT_EQ(meshes.contains(chunk), change.kind != KARST_CAME);
        if (change.kind == KARST_WENT) return void(meshes.erase(chunk));
        Mesh& mesh = meshes[chunk];
        mesh.colors.assign(change.colors, change.colors + change.vertex_count);
        if (change.kind != KARST_RECOLORED) {
            mesh.vertices.assign(change.vertices, change.vertices + change.vertex_count);
            mesh.indices.assign(change.indices, change.indices + change.index_count);
            ASSERT_EQ(change.part_ends[KARST_PARTS - 1], change.index_count);
        }
        ASSERT_EQ(mesh.vertices.size(), mesh.colors.size());
        ASSERT_LT(std::ranges::max(mesh.indices), mesh.vertices.size());
    }
    [[nodiscard]] std::string bytes() const {
        std::string all;
        for (const auto& [chunk, mesh] : meshes) {
            for (const std::span<const std::byte> part :
                 {std::as_bytes(std::span(mesh.vertices)), std::as_bytes(std::span(mesh.colors)),
                  std::as_bytes(std::span(mesh.indices))})
                all.append(reinterpret_cast<const char*>(part.data()), part.size());
        }
        return all;
    }
    /// What the triangles enclose. Each must face the way that its normals do.
    [[nodiscard]] double volume() const {
        double sum = 0;
        for (const auto& [chunk, mesh] : meshes) {
            const auto at = [&, &c = chunk, &m = mesh](std::size_t i) {
                const float* p = m.vertices[m.indices[i]].position;
                return glm::dvec3(p[0], p[1], p[2]) + 32.0 * glm::dvec3(c[0], c[1], c[2]);
            };
            for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
                const glm::dvec3 area = glm::cross(at(i + 1) - at(i), at(i + 2) - at(i));
                const std::int8_t* normal = mesh.vertices[mesh.indices[i]].normal;
                EXPECT_GT(glm::dot(area, glm::dvec3(normal[0], normal[1], normal[2])), 0);
                sum += glm::dot(at(i), area) / 6;
            }
        }
        return sum;
    }

    std::map<Cell, Mesh> meshes;
    std::array<int, 4> kinds{};
};

TEST(Api, MeshesCloseRoundWhatIsBuiltWhetherMergedOrNot) {
    for (const std::uint32_t flags : {0U, std::uint32_t{KARST_MERGE_FACES}}) {
        World world = World::from_text(karst::rock_where("-1"), {.flags = flags});
        Mirror mirror;
        world.add_viewer({}, 64);
        EXPECT_EQ(world.fill({-3, 1, 1, 4, 2, 3}, world.material("brick")), 48);
        mirror.load(world);
        EXPECT_NEAR(mirror.volume(), 48, 1e-9);
        EXPECT_EQ(mirror.meshes.at({0, 0, 0}).vertices.size(), 4 * (flags != 0 ? 5 : 56));
        world.sphere({0, 30, 0}, 8, world.material("stone"));
        mirror.load(world);
        EXPECT_NEAR(mirror.volume(), 48 + 2145, 30);
    }
}

TEST(Api, ChangesComeGoAndRecolourAndEndAsAFreshLoadDoes) {
    World world("overworld");
    karst_body body = world.spawn();
    const Point eye = std::to_array(body.feet), far = {eye[0] + 5000, eye[1], eye[2]};
    Mirror mirror;
    const std::uint32_t first = world.add_viewer(eye, 40);
    mirror.load(world);
    const std::size_t near = mirror.meshes.size();
    ASSERT_GT(near, 8);
    world.stain(eye, 3, {{255, 0, 0}});
    mirror.load(world);
    EXPECT_THAT(mirror.kinds, testing::ElementsAre(0, 0, testing::Gt(0), 0));
    EXPECT_THAT(mirror.bytes(), HasSubstr(std::string("\xff\0\0\xff", 4)));

    const std::uint32_t second = world.add_viewer(eye, 40);
    mirror.load(world);
    EXPECT_THAT(mirror.kinds, testing::Each(0));
    world.sphere(eye, 5, KARST_AIR);
    world.sphere(eye, 1, world.material("water"));
    mirror.load(world);
    EXPECT_GT(mirror.kinds[KARST_CHANGED], 0);
    for (int i = 0; i < 8; ++i) {
        world.tick(0.2);
        mirror.load(world);
    }
    world.move_viewer(first, far);
    mirror.load(world);
    EXPECT_GT(mirror.meshes.size(), near);
    world.remove_viewer(first);
    mirror.load(world);
    const std::string edited = mirror.bytes();
    world.remove_viewer(second);
    mirror.load(world);
    EXPECT_THAT(mirror.meshes, testing::IsEmpty());
    world.add_viewer(eye, 40);
    mirror.load(world);
    EXPECT_TRUE(mirror.bytes() == edited);
}

TEST(Api, AnEditComesInOnePollThoughSeveralViewersShareIt) {
    World world("flat");
    Mirror mirror;
    world.add_viewer({}, 100);
    world.add_viewer({300, 0, 0}, 1);
    mirror.load(world);
    for (int y = 0; y < 8; ++y) {
        world.fill({-90, y, -20, 330, y, 20}, world.material("brick"));
        int polls = 0;
        do {
            polls += world.poll().empty() ? 0 : 1;
        } while (!world.wait(0));
        EXPECT_EQ(polls, 1);
    }
}

TEST(Api, EditsAreSavedAndAWorldHasOneWriter) {
    const karst::TempFolder folder;
    const std::string path = folder / "w.karst";
    {
        World world = World::create(path, "flat");
        EXPECT_EQ(world.fill({1, 0, 0, 0, 0, 0}, world.material("BRICK")), 2);
        EXPECT_EQ(world.undo(), 2);
        EXPECT_EQ(world.redo(), 2);
        EXPECT_EQ(
            world.paste(folder.write("a.mts", karst::mts_file(4, {1, 1, 1}, {"default:meselamp"})),
                        {0, 1, 0}),
            1);
        EXPECT_THAT(failure_of(KARST_FAILED, [&] { World again(path); }), HasSubstr("in use"));
    }
    World world(path, {.flags = KARST_READ_ONLY});
    std::array<std::uint16_t, 6> column{};
    world.read({0, -1, 0, 0, 1, 1}, column);
    std::vector<std::string> names;
    for (const std::uint16_t material : column) names.emplace_back(world.describe(material).name);
    EXPECT_THAT(names, testing::ElementsAre("grass", "grass", "brick", "air", "lamp", "air"));
    EXPECT_THAT(world.light({0, 2, 0}), testing::ElementsAre(28, 25, 19, 31));
    EXPECT_EQ(world.command("get 1 0 0\r\n"), R"({"material":"brick","stain":null})");
    EXPECT_THAT(failure_of(KARST_BAD_INPUT, [&] { world.command("set 0 0 0 air"); }),
                HasSubstr("read-only"));
    EXPECT_THAT(failure_of(KARST_BAD_INPUT, [&] { world.undo(); }), HasSubstr("read-only"));
    const std::vector<std::uint8_t> top = world.texture(column[0], KARST_TOP, 1);
    EXPECT_NEAR(top[1], world.describe(column[0]).colors[KARST_TOP][1], 12);
}

TEST(Api, BodiesAndRaysMeetTheTerrainAtAnyFrameRate) {
    World world("flat");
    world.fill({5, 0, -9, 5, 3, 9}, world.material("brick"));
    const karst_hit hit = world.ray({0, 1.5, 0.5}, {9, 0, 0}, 20).value();
    EXPECT_EQ(std::tuple(hit.distance, hit.normal[0], hit.voxel[0], hit.material),
              std::tuple(5, -1, 5, world.material("brick")));
    EXPECT_FALSE(world.ray({0, 1, 0}, {0, 1, 0}, 20));
    for (const int frames : {1, 7, 1000}) {
        karst_body body{{0, 0, 0}};
        for (int i = 0; i < frames; ++i) world.move(body, {0, -5}, 0, 1.0 / frames);
        EXPECT_NEAR(body.feet[2], -4.3, 1e-6);
        world.move(body, {1, 0}, KARST_SPRINT, 3);
        EXPECT_NEAR(body.feet[0], 4.7, 0.01);
        EXPECT_EQ(body.grounded, 1);
    }
}

TEST(Api, WorldsOnSeveralThreadsKeepToThemselves) {
    const auto hash_of = [](std::int64_t seed) {
        return World("hills", {seed, 1, KARST_USE_SEED}).command("hash -40 -40 -40 40 90 40");
    };
    std::array<std::string, 4> hashes;
    {
        std::vector<std::jthread> threads;
        for (std::size_t i = 0; i < 4; ++i)
            threads.emplace_back([&, i] { hashes[i] = hash_of(i % 2 == 0 ? 1 : 2); });
    }
    EXPECT_THAT(hashes,
                testing::ElementsAre(hash_of(1), hash_of(2), hash_of(1), testing::Ne(hash_of(1))));
}

TEST(Api, BadArgumentsAreStatuses) {
    World world("flat");
    karst_body lost{{NAN, 0, 0}};
    std::array<std::uint16_t, 1> one{};
    std::array<float, 8> values{NAN};
    const std::vector<std::pair<std::function<void()>, std::string>> cases = {
        {[] { World("hils"); }, "write \"hills\""},
        {[] { World::from_text("[terrain]\ndensity = '1 +'"); }, "<recipe>:2: "},
        {[] { World("flat", {.threads = -1}); }, "`threads`"},
        {[] { World("flat", {.flags = 64}); }, "`flags`"},
        {[&] { world.fill({}, 999); }, "`material`"},
        {[&] { world.fill({INT32_MIN}, 0); }, "`box`"},
        {[&] {
             world.fill({0, 0, 0, 9999, 9999, 9999}, 0);
         },
         "the limit"},
        {[&] { world.sphere({}, NAN, 0); }, "`radius`"},
        {[&] {
             world.read({0, 0, 0, 1, 0, 0}, one);
         },
         "`capacity`"},
        {[&] { (void)world.ray({}, {}, 1); }, "`direction`"},
        {[&] { world.add_viewer({INFINITY}, 9); }, "`eye`"},
        {[&] { world.add_viewer({}, 513); }, "`distance`"},
        {[&] { world.remove_viewer(7); }, "`viewer`"},
        {[&] { world.move(lost, {}, 0, 1); }, "`feet`"},
        {[&] { (void)world.texture(1, 3, 8); }, "`facing`"},
        {[&] { world.command("get 0 0 0\nget 0 0 0"); }, "more than one line"},
        {[&] {
             karst::noise_grid({}, {}, {}, {2, 2, 2}, values);
         },
         "`dimensions`"},
        {[&] {
             (void)karst::Mesher().smooth(values, {2, 2, 2});
         },
         "not finite"},
        {[&] {
             (void)karst::Mesher().smooth(values, {8, 1, 1});
         },
         "`size`"},
        {[] { karst::call(karst_save, nullptr); }, "`world` is NULL"},
        {[&] { karst::call(karst_poll, world.get(), nullptr, nullptr); }, "is NULL"}};
    for (const auto& [work, message] : cases)
        EXPECT_THAT(failure_of(KARST_BAD_INPUT, work),
                    testing::AllOf(HasSubstr(message), HasSubstr("\n  fix: ")));
    karst_world* none = world.get();
    EXPECT_EQ(karst_open(nullptr, nullptr, &none, nullptr), KARST_BAD_INPUT);
    EXPECT_EQ(none, nullptr);
    EXPECT_EQ(karst_close(nullptr, nullptr), KARST_OK);
}

TEST(Api, NoiseOnAGridOfAnySizeIsThatOfItsPointsAndOfARecipe) {
    for (const Cell size : {Cell{32, 40, 32}, {45, 33, 7}, {1, 1, 1}}) {
        for (const int dimensions : {2, 3}) {
            const karst_noise noise{5, KARST_SIMPLEX, dimensions, 3, 0, 2, 0.5};
            std::vector<Point> points;
            karst::VoxelBox{{}, {size[0] - 1, size[1] - 1, size[2] - 1}}.for_each(
                [&](karst::VoxelPos p) {
                    points.push_back({(p.x + 0.5) / 8, (p.y + 0.5) / 8, (p.z + 0.5) / 8});
                });
            std::vector<float> values(points.size());
            karst::noise_grid(noise, points[0], {0.125, 0.125, 0.125}, size, values);
            ASSERT_EQ(values, karst::noise_points(noise, points));
            std::vector<std::uint16_t> voxels(points.size());
            World::from_text(
                karst::stone_where(dimensions == 3 ? "simplex(x / 8, y / 8, z / 8, octaves = 3)"
                                                   : "simplex(x / 8, z / 8, octaves = 3)"),
                {5, 1, KARST_USE_SEED})
                .read({0, 0, 0, size[0] - 1, size[1] - 1, size[2] - 1}, voxels);
            EXPECT_TRUE(std::ranges::equal(values, voxels, [](float value, int voxel) {
                return (value > 0) == (voxel != 0);
            }));
        }
    }
}

TEST(Api, QuadsCoverEachVisibleFaceOfAnyArrayOnce) {
    karst::Random random(1);
    karst::Mesher mesher;
    for (const auto& [size, margin] :
         {std::pair{Cell{64, 64, 64}, 1}, {{70, 3, 41}, 0}, {{5, 130, 9}, 1}, {{66, 40, 35}, 0}}) {
        const karst::VoxelBox all{{}, {size[0] - 1, size[1] - 1, size[2] - 1}};
        std::vector<std::uint8_t> voxels;
        all.for_each([&](karst::VoxelPos p) {
            voxels.push_back(static_cast<std::uint8_t>(
                random.integer(0, 9) == 0 ? 255 : (p.x / 5 + p.y / 7 + p.z / 9) % 3));
        });
        const auto at = [&, &s = size](karst::VoxelPos p) {
            return all.contains(p) ? voxels[(p.y * s[2] + p.z) * s[0] + p.x] : 0;
        };
        std::vector<std::array<int, 5>> wanted, found;
        all.grown(-margin).for_each([&, m = margin](karst::VoxelPos p) {
            for (int face = 0; face < 6; ++face) {
                if (at(p) != 0 && at(p.along(face / 2, face % 2 * 2 - 1)) == 0)
                    wanted.push_back({p.x - m, p.y - m, p.z - m, face, at(p)});
            }
        });
        for (const karst_quad& quad : mesher.blocks(voxels, size, margin)) {
            const int axis = quad.normal[0] != 0 ? 0 : quad.normal[1] != 0 ? 1 : 2;
            karst::VoxelBox{{}, {quad.size[0] - 1, quad.size[1] - 1, quad.size[2] - 1}}.for_each(
                [&](karst::VoxelPos p) {
                    found.push_back({quad.voxel[0] + p.x, quad.voxel[1] + p.y, quad.voxel[2] + p.z,
                                     2 * axis + (quad.normal[axis] > 0 ? 1 : 0), quad.value});
                });
        }
        std::ranges::sort(wanted);
        std::ranges::sort(found);
        EXPECT_TRUE(found == wanted) << size[0];
    }
}

TEST(Api, ASurfaceOfFloatsOfAnyScaleIsWhereTheySay) {
    karst::Mesher mesher;
    const glm::vec3 centre(70.2F, 9.1F, 12.7F);
    for (const auto& [scale, margin] : {std::pair{1e-20F, 0}, {1e30F, 1}}) {
        std::vector<float> densities;
        karst::VoxelBox{{}, {89, 19, 25}}.for_each([&, s = scale](karst::VoxelPos p) {
            densities.push_back(s * (7 - glm::distance(glm::vec3(p.x, p.y, p.z), centre)));
        });
        const karst_surface surface = mesher.smooth(densities, {90, 20, 26}, margin);
        EXPECT_EQ(surface.index_count / 3, 2 * surface.vertex_count - 4) << "a closed ball";
        for (std::size_t i = 0; i < 3 * surface.vertex_count; i += 3) {
            const glm::vec3 out = glm::vec3(surface.positions[i], surface.positions[i + 1],
                                            surface.positions[i + 2]) +
                                  static_cast<float>(margin) - centre;
            ASSERT_NEAR(glm::length(out), 7, 0.02);
            ASSERT_GT(glm::dot(out / 7.F, glm::vec3(surface.normals[i], surface.normals[i + 1],
                                                    surface.normals[i + 2])),
                      0.99);
        }
    }
}

TEST(Api, WarningsWaitToBeTaken) {
    const karst::TempFolder folder;
    World world(folder.write("r.toml", "extends = 'flat'\n[fields]\nidle = 1").c_str());
    EXPECT_THAT(world.warning().value_or(""), HasSubstr("r.toml:3: warning: nothing uses"));
    EXPECT_FALSE(world.warning());
    world.save();
    EXPECT_THAT(world.warning().value_or(""), HasSubstr("throw-away"));
}

TEST(Api, TheCallersRoundingChangesNoTerrainAndIsLeftAsItWas) {
    const auto hash = [] { return World("ice-cave").command("hash -40 -9 -40 40 9 40"); };
    const auto usual = hash();
    ASSERT_EQ(std::fesetround(FE_UPWARD), 0);
    const auto rounded_up = hash();
    const int left = std::fegetround();
    std::fesetround(FE_TONEAREST);
    EXPECT_EQ(rounded_up, usual);
    EXPECT_EQ(left, FE_UPWARD);
}

}  // namespace
}  // namespace api_test
