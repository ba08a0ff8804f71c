// Places, settlements, floods, and finding them.
#include <fmt/core.h>

#include "game/console.hpp"
#include "lod/lod_mesher.hpp"
#include "support/support.hpp"
#include "terrain/site_planner.hpp"
#include "world/locate.hpp"
#include "world/queries.hpp"
#include "world/recipe_queries.hpp"

namespace karst {
namespace {

/// A house has its `door` in the middle of its front.
std::string land_with(const std::string& height, const std::string& more,
                      const char* shape = "cube") {
    return fmt::format(R"(
[materials]
stone = {{ shape = "{}" }}
turf = {{ like = "stone" }}
road = {{ like = "stone" }}
wall = {{}}
door = {{}}
deck = {{}}
plinth = {{}}
bark = {{}}
water = {{ shape = "liquid" }}
lava = {{ shape = "liquid", emit = [20, 9, 1] }}
[fields]
ground = "{}"
[terrain]
density = "ground - y"
material = "stone"
flood = {{ y = -1, material = "water" }}
[[layers]]
material = "turf"
depth = 1
where = "ground > 1"
[prefabs.house]
key = {{ w = "wall", d = "door" }}
layers = ["wwwww / w...w / wwdww", "wwwww / w...w / wwwww", "wwwww / wwwww / wwwww"]
[prefabs.tree]
key = {{ b = "bark" }}
layers = ["b", "b", "b"]
{})",
                       shape, height, more);
}

constexpr const char* hamlets = R"(
[[settlements]]
name = "hamlet"
spacing = 200
where = "ground > 2"
count = [4, 7]
buildings = ["house"]
path = "road"
bridge = "deck"
[[scatter]]
shape = "standing"
prefab = "tree"
spacing = 4
where = "y > 1"
)";

std::string material_at(const World& world, VoxelPos p) {
    return world.materials()[world.at(p)].name;
}

VoxelPos door_of(const World& world, const Placed& house) {
    VoxelPos door;
    house.box.for_each([&](VoxelPos p) { door = material_at(world, p) == "door" ? p : door; });
    return door;
}

TEST(Places, StandOnTheGroundFacingTheirHeadingOverAFoundationOrABank) {
    for (const char* shape : {"cube", "smooth"}) {
        for (int heading = 0; heading < 4; ++heading) {
            const bool has_plinth = heading % 2 == 0;
            const TestWorld test(recipe_from(land_with(
                "40.2 + x / 1.1",
                fmt::format("[[places]]\nprefab = 'house'\nat = [0, 31]\nheading = {}\n{}",
                            90 * heading, has_plinth ? "foundation = 'plinth'" : ""),
                shape)));
            const Placed house =
                plan_of(test.world.recipe(), test.world.recipe().places[0])->buildings.at(0);
            EXPECT_EQ(house.box.min.y, 41);
            EXPECT_EQ(door_of(test.world, house), across({0, 41, 31}, face_of_heading(heading)));
            EXPECT_EQ(material_at(test.world, {0, 41, 31}), "air");
            EXPECT_EQ(material_at(test.world, house.box.min.along(1, -1)),
                      has_plinth ? "plinth" : "turf");
            house.box.for_each([&](VoxelPos p) {
                for (p.y = 30; p.y < 41; ++p.y)
                    ASSERT_TRUE(test.world.materials().is_full(test.world.at(p)));
            });
        }
    }
}

TEST(Places, FindTheTopGroundHoweverThinOrHighAndWhateverBoundsSay) {
    for (const auto& [density, level] : std::vector<std::pair<std::string, int>>{
             {"20 - abs(y)", 20},
             {"5000 - y", 5000},
             {"max(-y, 4 - abs(y - 100), min(500 - y, y - y - 1))", 104}}) {
        const Recipe recipe = recipe_from(stone_where(density) +
                                          "\n[prefabs.post]\nkey = { b = 'brick' }\nlayers = "
                                          "['b']\n[[places]]\nprefab = 'post'\nat = [0, 0]");
        EXPECT_EQ(plan_of(recipe, recipe.places[0])->centre.y, level);
    }
}

TEST(Places, HighInTheAirAreGeneratedCastShadeAndShowOnTheHorizon) {
    const TestWorld test(
        recipe_from(land_with("3", "[[places]]\nprefab = 'house'\nat = [9, 300, 9]")));
    EXPECT_EQ(material_at(test.world, {9, 302, 9}), "wall");
    EXPECT_EQ(material_at(test.world, {9, 100, 9}), "air");
    EXPECT_LT(test.world.lighting().at({9, 4, 9})[3], 31);
    EXPECT_EQ(test.world.lighting().at({20, 4, 9})[3], 31);
    const LodView view =
        LodMesher(test.world.recipe()).mesh(LodNode::holding(chunk_of({9, 301, 9}), 2), {});
    EXPECT_TRUE(view.mesh && !view.mesh->boxes.empty());
}

TEST(Settlements, HaveTheirCountOfHousesWhoseDoorsAreJoinedByPathsThatCanBeWalked) {
    for (const char* shape : {"cube", "smooth"}) {
        const TestWorld test(
            recipe_from(land_with("8 + 14 * perlin(x / 90, z / 90)", hamlets, shape)));
        const World& world = test.world;
        const std::vector<SitePlanRef> sites = sites_near(world.recipe(), VoxelBox{}.grown(199));
        ASSERT_GE(sites.size(), 3);
        for (const SitePlanRef& plan : sites) {
            EXPECT_THAT(plan->buildings.size(), AllOf(testing::Ge(4), testing::Le(7)));
            std::unordered_set<VoxelPos, GridHash<VoxelPos>> reached;
            for (std::vector<VoxelPos> open = {plan->centre}; !open.empty();) {
                const VoxelPos p = open.back();
                open.pop_back();
                const std::string under = material_at(world, p.along(1, -1));
                if ((under == "road" || under == "deck") && world.at(p) == Material::air &&
                    world.at(p.along(1, 1)) == Material::air && reached.insert(p).second)
                    VoxelBox{p, p}.grown(1).for_each([&](VoxelPos next) { open.push_back(next); });
            }
            for (const Placed& house : plan->buildings) {
                EXPECT_TRUE(reached.contains(
                    across(door_of(world, house), face_of_heading(house.turns + 2))))
                    << shape;
                house.box.for_each([&](VoxelPos p) {
                    ASSERT_EQ(world.at(p), house.at(p).value_or(Material::air));
                    ASSERT_EQ(material_at(world, {p.x, house.box.min.y - 1, p.z}), "turf");
                });
            }
            // No tree is left hanging over a cutting.
            plan->bounds.for_each([&](VoxelPos p) {
                ASSERT_TRUE(material_at(world, p) != "bark" ||
                            world.at(p.along(1, -1)) != Material::air);
            });
        }
    }
}

TEST(Settlements, BridgeWaterAndLeaveItAsItWas) {
    const std::string river = "if(abs(x - 14) < 4, -3, 2)";
    const TestWorld bare(recipe_from(land_with(river, ""))),
        test(recipe_from(land_with(river,
                                   "[[settlements]]\nat = [0, 0]\ncount = 12\nbuildings = "
                                   "['house']\npath = 'road'\nbridge = 'deck'")));
    const VoxelBox over{{10, 0, -50}, {17, 3, 50}}, within{{10, -3, -50}, {17, -1, 50}};
    const auto count = [](const World& world, const VoxelBox& box, const char* name) {
        return count_voxels(world,
                            box)[static_cast<std::size_t>(world.materials().require(name, {}))];
    };
    EXPECT_GE(count(test.world, over, "deck"), 24);
    EXPECT_EQ(count(test.world, over, "road") + count(test.world, over, "wall"), 0);
    EXPECT_EQ(count(test.world, within, "water") + count(test.world, within, "deck"),
              count(bare.world, within, "water"));
    EXPECT_EQ(count(test.world, VoxelBox{}.grown(60), "door"), 12);
}

TEST(Settlements, KeepOffPlacesAndEachOther) {
    const std::string table =
        "[[settlements]]\nat = [0, 0]\nbuildings = ['house']\npath = 'road'\n";
    const Recipe recipe =
        recipe_from(land_with("5", table + table + "[[places]]\nprefab = 'house'\nat = [9, 9]"));
    const std::vector<SitePlanRef> sites = sites_near(recipe, VoxelBox{}.grown(400));
    ASSERT_EQ(sites.size(), 3);
    for (std::size_t i = 0; i < 3; ++i) {
        for (const SitePlan::Run& run : sites[i]->runs)
            ASSERT_FALSE(sites[(i + 1) % 3]->takes(run.x, run.z));
    }
}

TEST(Golden, SitesHoldAcrossInstructionSets) {
    on_every_simd([] {
        const TestWorld test(recipe_from(land_with(
            "6 + 14 * perlin(x / 90, z / 90) + atan2(z, x) + random()", hamlets, "smooth")));
        EXPECT_EQ(hash_voxels(test.world, {{0, -8, 0}, {199, 31, 199}}), 0x8147fb1f49372bcfU);
    });
}

TEST(Floods, EachHasItsLiquidAndLevelInVoxelsSurfacesAndTheHorizon) {
    const TestWorld test(recipe_from(land_with(
        "if(abs(x) < 30, 10, if(abs(x) < 40, 30, -9))",
        "[[floods]]\ny = 'at(ground, 35, 0) - 5'\nmaterial = 'lava'\nwhere = 'abs(x) < 35'\n"
        "[[floods]]\ny = -7\nmaterial = 'lava'\nwhere = 'x > 100'")));
    EXPECT_EQ(material_at(test.world, {0, 25, 0}), "lava");
    EXPECT_EQ(material_at(test.world, {0, 26, 0}), "air");
    EXPECT_EQ(material_at(test.world, {50, -1, 0}), "water");
    EXPECT_EQ(material_at(test.world, {50, 0, 0}), "air");
    EXPECT_EQ(material_at(test.world, {150, -7, 0}), "lava");
    EXPECT_EQ(material_at(test.world, {150, -6, 0}), "water");
    const auto found =
        SurfaceFinder(test.world.recipe()).find(std::array{glm::dvec2(0, 0), glm::dvec2(150, 0)});
    EXPECT_EQ(found[0].water, 25 + liquid_height);
    EXPECT_EQ(found[1].water, -1 + liquid_height);
    const LodView view = LodMesher(test.world.recipe()).mesh(LodNode::holding({}, 1), {});
    const auto lit = std::ranges::find(view.mesh->vertices, LodVertex::glowing,
                                       [](const LodVertex& v) { return v.top.a; });
    ASSERT_NE(lit, view.mesh->vertices.end());
    EXPECT_NEAR(lit->position[1] * 64.0 / lod_units, 25.9, 0.5);
}

TEST(Scatter, OnSomeMaterialsIsJustThePartOfAllThatStandsOnThem) {
    const auto recipe = [](const std::string& on) {
        return recipe_from(land_with(
            "4 + 9 * perlin(x / 20, z / 20) + 12 * perlin(x / 9, y / 5, z / 9)",
            "[[layers]]\nmaterial = 'road'\ndepth = 3\nwhere = 'x > 0'\n"
            "[[lodes]]\nmaterial = 'wall'\nin = ['turf', 'stone']\nscale = 9\nthreshold = "
            "0.2\nseed = 1\n"
            "[[scatter]]\nshape = 'standing'\nmaterial = 'sprig'\nspacing = 1\nseed = 2\n" +
                on + "\n[materials.sprig]\nshape = 'plant'"));
    };
    const TestWorld all(recipe(""));
    for (const std::string bearer : {"turf", "road", "stone", "wall"}) {
        const TestWorld some(recipe("on = '" + bearer + "'"));
        int planted = 0;
        VoxelBox{}.grown(24).for_each([&](VoxelPos p) {
            const bool is_wanted = material_at(all.world, p) == "sprig" &&
                                   material_at(all.world, p.along(1, -1)) == bearer;
            ASSERT_EQ(material_at(some.world, p) == "sprig", is_wanted) << bearer;
            planted += is_wanted ? 1 : 0;
        });
        EXPECT_GT(planted, 5) << bearer;
    }
}

TEST(Recipe, AFieldStandsForAnyNumberUnlessItVaries) {
    const std::string base =
        "[fields]\nn = 3\nhill = 'x / 2'\n[terrain]\ndensity = '-y'\nmaterial = "
        "'stone'\n[materials.stone]\n";
    const Recipe recipe = recipe_from(
        base + "emit = ['n', 'n * 2', 'at(hill, 8, 0)']\n[atmosphere]\nclouds = '1 / (n + 1)'");
    EXPECT_THAT(recipe.materials[recipe.material].emit, testing::ElementsAre(3, 6, 4));
    EXPECT_EQ(recipe.atmosphere.clouds, 0.25);
    EXPECT_THAT(recipe.warnings, testing::IsEmpty());
    EXPECT_THAT(refusal([&] { (void)recipe_from(base + "gloss = 'hill'"); }),
                HasSubstr(":8: \"gloss\" is one number, and this formula depends on x"));
    EXPECT_THAT(refusal([&] { (void)recipe_from(base + "emit = ['n / 2', 0, 0]"); }),
                HasSubstr("from 0 to 31, and its formula gives 1.5"));
    EXPECT_THAT(refusal([&] { (void)recipe_from(base + "gloss = 'm'"); }),
                HasSubstr(":8: unknown name \"m\""));
}

TEST(Recipe, MistakesInSitesNameTheirFix) {
    for (const auto& [table, message] : std::vector<std::pair<std::string, std::string>>{
             {"[[places]]\nprefab = 'hose'\nat = [0, 0]", "write \"house\""},
             {"[[places]]\nprefab = 'house'\nat = [0]", "at needs two numbers or three"},
             {"[[places]]\nprefab = 'house'\nat = [0, 0]\nfoundation = 'water'",
              "a foundation is of a solid material"},
             {"[[places]]\nprefab = 'house'\nat = [0, 0]\nheading = 'northeast'", "\"east\""},
             {"[[settlements]]\nbuildings = []", "the list of buildings is empty"},
             {"[[settlements]]\nbuildings = 'house'\nspacing = 60", "write spacing = 97 or more"},
             {"[[settlements]]\nbuildings = 'house'\nwhere = 'y > 0'",
              "the condition depends on y"},
             {"[[floods]]\ny = 0\nmaterial = 'wall'", "a flood needs shape = \"liquid\""}})
        EXPECT_THAT(refusal([&, more = table] { (void)recipe_from(land_with("0", more)); }),
                    HasSubstr(message));
}

TEST(Locate, FindsWhatALookAtEveryVoxelFinds) {
    const TestWorld test(
        recipe_from(land_with("8 + 5 * perlin(x / 50, z / 50)",
                              "[[scatter]]\nshape = 'standing'\nprefab = 'tree'\nspacing = "
                              "9\nchance = 0.1\nwhere = 'y > 8'")));
    for (const Vec3 from : {Vec3(0, 0, 0), Vec3(-5000.3, 70, 123)}) {
        double nearest = HUGE_VAL;
        VoxelReader reader(test.world);
        VoxelBox{{-90, 0, -90}, {90, 16, 90}}
            .moved(voxel_at({from.x, 0, from.z}))
            .for_each([&](VoxelPos p) {
                if (test.world.materials()[reader.at(p)].name == "bark")
                    nearest = std::min(nearest, std::hypot(p.x + 0.5 - from.x, p.z + 0.5 - from.z));
            });
        const Vec3 found = locate(test.world, "Tree", from).value();
        EXPECT_NEAR(std::hypot(found.x - from.x, found.z - from.z), nearest, 1e-9);
        EXPECT_EQ(material_at(test.world, voxel_at(found)), "bark");
        EXPECT_EQ(material_at(test.world, voxel_at(found).along(1, -1)), "turf");
    }
}

TEST(Locate, FindsTheNearestOfARareScatterEvenOneWithNoVoxels) {
    const TestWorld test(
        recipe_from(land_with("5",
                              "[[scatter]]\nshape = 'standing'\nprefab = 'tree'\nspacing = "
                              "1024\nchance = 0.05\nvoxels = false")));
    for (const Vec3 from : {Vec3(0, 5, 0), Vec3(3000, 5, 900), Vec3(-800, 5, -7000)}) {
        double nearest = HUGE_VAL;
        for (const Candidate& one :
             candidates_in(test.world.recipe().planted[0], VoxelBox{}.grown(20000))) {
            if (one.is_chosen(0.05))
                nearest = std::min(
                    nearest, std::hypot(one.column.x + 0.5 - from.x, one.column.z + 0.5 - from.z));
        }
        EXPECT_NEAR(glm::distance(locate(test.world, "tree", from).value(), from), nearest, 1e-6);
    }
}

TEST(Locate, ReachesFarBiomesAndSettlementsAndRoomsAndSaysWhenThereIsNone) {
    TestWorld test(recipe_from(
        land_with("5",
                  "[[biomes]]\nname = 'heath'\nwhere = 'length(x - 7000, z + 3000) < 100'\ncolor = "
                  "'#000000'\n"
                  "[[biomes]]\nname = 'moor'\nwhere = 'x > 11000'\ncolor = '#000000'\n"
                  "[[settlements]]\nname = 'hamlet'\nwhere = 'z > 4000'\nbuildings = 'house'")));
    EXPECT_NEAR(glm::distance(locate(test.world, "heath", {}).value(), Vec3(7000, 5, -3000)), 84,
                17);
    EXPECT_THAT(locate(test.world, "hamlet", {}).value().z,
                AllOf(testing::Gt(4000), testing::Lt(4700)));
    EXPECT_EQ(
        material_at(test.world, voxel_at(locate(test.world, "house", {}).value()).along(1, 2)),
        "wall");
    Console console(test.world);
    EXPECT_EQ(console.run("locate moor", {}), R"({"position":null})");
    EXPECT_THAT(refusal([&] { (void)console.run("locate heth", {}); }),
                HasSubstr("write \"heath\""));

    const TestWorld rooms(
        recipe_from(land_with("99",
                              "[[rooms]]\n[[rooms.styles]]\nwall = 'wall'\nscatter = [{ prefab = "
                              "'tree', on = 'centre', chance = 0.1 }]")));
    EXPECT_EQ(material_at(rooms.world, voxel_at(locate(rooms.world, "tree", {}).value())), "bark");
}

TEST(Locate, WarnsOfASingleSettlementThatHasNoSite) {
    for (const bool has_site : {true, false}) {
        const TestWorld test(recipe_from(land_with(
            "5", fmt::format("[[settlements]]\nname = 'one'\nat = [0, 0]\nbuildings = ['house']\n"
                             "where = '{}'",
                             has_site ? "x > 240" : "x > 300"))));
        EXPECT_EQ(locate(test.world, "one", {}).has_value(), has_site);
        EXPECT_EQ(std::ranges::count_if(test.world.warnings().take(),
                                        [](const Warning& warning) {
                                            return warning.cause.find("no site") !=
                                                   std::string::npos;
                                        }),
                  has_site ? 0 : 1);
    }
}

TEST(Locate, EachPresetOfLandformsHasAVillageAndRuins) {
    for (const char* preset : {"karst", "alpine", "canyon"}) {
        const TestWorld test(load_recipe(preset));
        for (const char* name : {"village", "ruins"})
            EXPECT_LT(glm::length(locate(test.world, name, {}).value()), 2500)
                << preset << ' ' << name;
    }
}

TEST(Paste, TakesAPrefabOfTheRecipeByName) {
    TestWorld test(recipe_from(land_with("5", "")));
    Console console(test.world);
    EXPECT_EQ(console.run("paste house 0 4 0 turn 90", {}), R"({"changed":39})");
    EXPECT_EQ(material_at(test.world, {0, 4, 2}), "door");
    EXPECT_EQ(material_at(test.world, {1, 4, 2}), "turf");
    EXPECT_EQ(console.run("undo", {}), R"({"changed":39})");
    EXPECT_THAT(refusal([&] { (void)console.run("paste huose 0 4 0", {}); }),
                HasSubstr("write \"house\""));
}

}  // namespace
}  // namespace karst
