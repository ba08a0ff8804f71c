#include "mesh/chunk_mesh.hpp"
#include "mesh/faces.hpp"
#include "physics/box_sweep.hpp"
#include "recipe/catalog.hpp"
#include "scene/light_baker.hpp"
#include "support/site.hpp"
#include "voxel/random.hpp"

#include "mesh/local_bytes.hpp"

namespace karst {
namespace {

/// Gives the world one material of each built-in shape, and returns all of their variants.
std::vector<Material> every_variant(World& world) {
    std::set<std::string> shapes;
    for (const MaterialInfo& info : catalog()) {
        if (info.block && shapes.insert(info.block->design().name).second)
            world.adopt_materials(lacking_for(info.name, world.materials(), {}));
    }
    std::vector<Material> all;
    for (std::size_t i = 0; i < world.materials().size(); ++i) {
        if (world.materials()[static_cast<Material>(i)].block)
            all.push_back(static_cast<Material>(i));
    }
    return all;
}

/// A square step of surface: its lowest corner in steps, and its Face.
using Patch = std::array<int, 4>;

void add_patches(glm::ivec3 low, glm::ivec3 high, Face face, std::multiset<Patch>& patches) {
    high[normal_axis(face)] = low[normal_axis(face)] + 1;
    VoxelBox{{low.x, low.y, low.z}, {high.x - 1, high.y - 1, high.z - 1}}.for_each([&](VoxelPos p) {
        patches.insert({p.x, p.y, p.z, static_cast<int>(face)});
    });
}

std::multiset<Patch> surface_of(const ShapeVariant& variant, VoxelPos voxel = {}) {
    std::multiset<Patch> patches;
    for (const ShapeFace& face : variant.faces) {
        const PackedQuad quad =
            PackedQuad::of({bytes_of(voxel), 1, 1, face.face}, Material::air, 0);
        add_patches(point_on(quad, face.trim, 0, 0) * 16.F, point_on(quad, face.trim, 1, 1) * 16.F,
                    face.face, patches);
    }
    return patches;
}

TEST(Shapes, EachSurfaceIsClosedAndTurnsWithItsStates) {
    Site site;
    const MaterialTable& materials = site.world.materials();
    for (const Material m : every_variant(site.world)) {
        SCOPED_TRACE(materials[m].name);
        EXPECT_EQ(materials.find(materials[m].name), m);
        // Each line through a closed surface leaves as often as it enters.
        std::map<std::array<int, 3>, int> crossings;
        for (Patch patch : surface_of(*materials.variant(m))) {
            const auto face = static_cast<Face>(patch[3]);
            patch[normal_axis(face)] = -1;
            crossings[{patch[0], patch[1], patch[2]}] += normal_sign(face);
        }
        EXPECT_TRUE(
            std::ranges::all_of(crossings, [](const auto& line) { return line.second == 0; }));

        const auto floor_plan = [&](Material which, Orientation orientation) {
            std::multiset<Patch> tops;
            for (const Patch& patch : surface_of(*materials.variant(which))) {
                const VoxelPos p = orientation.source({patch[0], patch[1], patch[2]}, {16, 16, 16});
                if (static_cast<Face>(patch[3]) == Face::pos_y) tops.insert({p.x, p.y, p.z, 0});
            }
            return tops;
        };
        for (const Orientation orientation : {Orientation{1}, {2, true}, {3, true}})
            EXPECT_EQ(floor_plan(materials.oriented(m, orientation), orientation),
                      floor_plan(m, {}));
    }
}

TEST(Shapes, TheMeshHasEachFaceOnceButForThoseThatAreCovered) {
    Site site(stone_where("-1"));
    const MaterialTable& materials = site.world.materials();
    std::vector<Material> all = every_variant(site.world);
    std::erase_if(all, [&](Material m) { return !materials.is_boxes(m); });
    Random random(3);
    ChunkVoxels voxels{};
    const VoxelBox box{{26, 0, 0}, {31, 3, 3}};
    Material last = all[0];
    box.for_each([&](VoxelPos p) {
        if (random.integer(0, 2) == 0)
            last = random.integer(0, 4) == 0 ? Material{1} : all[random.next() % all.size()];
        voxels[index_in_chunk(p)] = last;
    });
    Neighbourhood around{{}, materials};
    around.chunks.fill(std::make_shared<const Chunk>(Material::air));
    around.chunks[index_around({})] = std::make_shared<const Chunk>(voxels);
    around.chunks[index_around({1, 0, 0})] = std::make_shared<const Chunk>(Material{1});

    std::multiset<Patch> meshed, whole;
    for (const BlockMesh& part : ChunkMesher().mesh(around).blocks) {
        for (std::size_t i = 0; i < part.quads.size(); ++i) {
            const PackedQuad quad = part.quads[i];
            add_patches(point_on(quad, part.trim(i), 0, 0) * 16.F,
                        point_on(quad, part.trim(i), quad.width(), quad.height()) * 16.F,
                        quad.face(), meshed);
        }
    }
    box.for_each([&](VoxelPos p) {
        const Material m = around.material(p);
        whole.merge(surface_of(materials.is_boxes(m)
                                   ? *materials.variant(m)
                                   : *materials.variant(materials.require("oak_log", {})),
                               p));
    });
    std::size_t hidden = 0;
    for (const Patch& patch : whole) {
        ASSERT_LE(meshed.count(patch), 1);
        if (meshed.contains(patch)) continue;
        ++hidden;
        const bool is_against_stone =
            patch[0] == 16 * chunk_edge && static_cast<Face>(patch[3]) == Face::pos_x;
        ASSERT_TRUE(is_against_stone ||
                    whole.contains({patch[0], patch[1], patch[2], patch[3] ^ 1}));
    }
    EXPECT_EQ(meshed.size() + hidden, whole.size());
    EXPECT_GT(hidden, whole.size() / 20);
}

TEST(Shapes, AChunkOfTheMostIntricateFitsItsPage) {
    Site site(stone_where("-1"));
    site.run("fill 0 0 0 31 31 31 oak_fence");
    const ChunkMesh mesh =
        ChunkMesher().mesh({site.world.chunks().chunks_around({}), site.world.materials()});
    EXPECT_GT(mesh.quads(), 1000);
    EXPECT_LE(mesh.quads(), ShapeMesher::max_quads);
    EXPECT_LE(mesh.vertex_lights(), ShapeMesher::max_vertex_lights);
}

TEST(Shapes, StatesComeInAnyOrderAndMistakesAreNamed) {
    Site site;
    site.run("set 0 0 0 Oak_Stairs[half=top, FACING=east];set 0 0 5 oak_stairs");
    EXPECT_EQ(
        site.run("get 0 0 0"),
        R"({"material":"oak_stairs","state":{"facing":"east","half":"top","shape":"straight"},"stain":null})");
    EXPECT_EQ(site.run("count 0 0 0 0 0 5"), R"({"air":4,"oak_stairs":2})");
    const std::size_t count = site.world.materials().size();
    for (const auto& [name, cause] :
         {std::pair{"oak_stairs[facing=up]", "north, east, south, west"},
          {"oak_door[opne=true]", "\"open\""},
          {"stone[type=top]", "has no states"},
          {"oak_slab[type=top", "not closed"},
          {"oak_slabb", "\"oak_slab\""}})
        EXPECT_THAT(refusal([&] { site.run(std::string("set 1 1 1 ") + name); }), HasSubstr(cause));
    EXPECT_EQ(site.world.materials().size(), count);
}

TEST(Shapes, ARecipeDescribesItsOwn) {
    const std::string recipe =
        stone_where("-y") +
        "[materials.bench]\nshape = 'bench'\n[shapes.bench]\nstates.facing = ['north', 'east']\n";
    Site site(recipe + "boxes = [[0, 0, 0, 16, 4, 8]]");
    site.run("set 0 0 0 bench[facing=east]");
    EXPECT_THAT(site.run("ray 0.75 2 0.9 0 -1 0 5"), HasSubstr("1.75"));
    EXPECT_THAT(site.run("ray 0.25 2 0.1 0 -1 0 5"), HasSubstr("[0,-1,0]"));
    site.run("copy 0 0 0 0 0 0");
    Site other;
    other.console.clipboard = site.console.clipboard;
    other.run("paste clipboard 0 0 0");
    EXPECT_EQ(other.run("ray 0.75 2 0.9 0 -1 0 5"), site.run("ray 0.75 2 0.9 0 -1 0 5"));
    for (const auto& [boxes, cause] :
         {std::pair{"[[0, 0, 0, 16, 4]]", "six numbers"},
          {"[[0, 0, 0, 16, 0, 8]]", "no thickness"},
          {"[[0, 0, 0, 17, 4, 8]]", "16"},
          {"[{ box = [0, 0, 0, 1, 1, 1], when = { facing = 'east' } }]",
           "no box in the states [facing=north]"},
          {"[{ box = [0, 0, 0, 1, 1, 1], when = { open = true } }]", "open"}})
        EXPECT_THAT(refusal([&] { (void)recipe_from(recipe + "boxes = " + boxes); }),
                    HasSubstr(cause));
}

TEST(Shapes, NoNameIsOneThatASavedChunkWouldMistake) {
    const auto refusal_of = [](const std::string& more) {
        return refusal([&] { (void)recipe_from(stone_where("-y") + more); });
    };
    EXPECT_THAT(refusal_of("[materials.a.shape]\nboxes = [[0, 0, 0, 1, 1, 1]]\narms = []\nstates." +
                           std::string(150, 's') + " = ['a', 'b']"),
                HasSubstr("160 bytes"));
    const std::string slab = "[materials.a]\nshape = 'slab'\n",
                      cube = "[materials.'a[type=top]']\n";
    for (const std::string& both : {slab + cube, cube + slab})
        EXPECT_THAT(refusal_of(both), HasSubstr("named like a state"));
    Site site(stone_where("-y") + "[materials.'oak_slab[type=top]']\n");
    EXPECT_THAT(refusal([&] { site.run("set 0 0 0 oak_slab"); }), HasSubstr("share a name"));
}

TEST(Shapes, ADoorStandsAcrossTwoChunks) {
    Site site;
    EXPECT_EQ(site.run("set 0 30 0 stone;set 0 31 0 oak_door"), R"({"changed":2})");
    EXPECT_EQ(site.state({0, 32, 0}, "half"), "upper");
    EXPECT_EQ(site.run("set 0 32 0 air;count 0 31 0 0 32 0"), R"({"air":2})");
}

TEST(Shapes, FencesJoinAndStairsTurnCornersAcrossChunks) {
    Site site;
    site.run("set 31 0 0 oak_fence;set 31 0 1 brick;set 30 0 0 leaves");
    EXPECT_EQ(site.run("set 32 0 0 oak_fence"), R"({"changed":1})");
    EXPECT_EQ(site.at(31, 0, 0), "oak_fence[east=true,north=false,south=true,west=false]");
    EXPECT_EQ(site.run("set 31 0 0 oak_fence"), R"({"changed":0})");
    site.run("undo");
    EXPECT_EQ(site.state({31, 0, 0}, "east"), "false");

    site.run("set 0 0 0 oak_stairs[facing=north];set 0 0 -1 stone_stairs[facing=west]");
    EXPECT_EQ(site.state({}, "shape"), "outer_left");
    site.run("set 0 0 -1 air;set 0 0 1 oak_stairs[facing=east]");
    EXPECT_EQ(site.state({}, "shape"), "inner_right");
    site.run("set 0 0 1 oak_stairs[facing=east,half=top]");
    EXPECT_EQ(site.state({}, "shape"), "straight");
}

TEST(Shapes, ADoorIsOneThingOfTwoVoxels) {
    Site site;
    EXPECT_EQ(site.run("set 0 31 0 brick;set 0 30 0 brick;set 0 31 0 oak_door[facing=east]"),
              R"({"changed":2})");
    EXPECT_EQ(site.run("stain 0.5 32 0.5 1 #ff0000;use 0 32 0"), R"({"changed":2})");
    EXPECT_EQ(site.at(0, 31, 0), "oak_door[facing=east,half=lower,hinge=left,open=true]");
    EXPECT_NE(site.world.stain_at({0, 31, 0}), Stain::none);
    EXPECT_NE(site.world.stain_at({0, 32, 0}), Stain::none);
    EXPECT_EQ(site.run("use 0 30 0"), R"({"changed":0})");
    const std::string before = site.run("hash 0 30 0 0 32 0");
    for (const char* height : {"30", "31", "32"}) {
        site.run(std::string("set 0 ") + height + " 0 air");
        EXPECT_EQ(site.run("count 0 31 0 0 32 0"), R"({"air":2})");
        EXPECT_EQ(site.run("undo;hash 0 30 0 0 32 0"), before);
    }
}

TEST(Shapes, WhatIsHeldGoesWithItsSupportAndComesBackWithIt) {
    for (const auto recipe : {stone_where, rock_where}) {
        Site site(recipe("-y"));
        site.run(
            "fill 0 0 0 0 3 0 brick;set 0 4 0 poppy;set 1 3 0 torch;set 0 3 1 "
            "ladder[facing=south];set -1 3 0 wall_torch[facing=west];"
            "set 0 3 -1 brick;set 0 2 -1 lantern[hanging=true];set 1 0 0 poppy;set 5 9 5 torch");
        const std::string before = site.run("hash -9 -9 -9 9 9 9");
        EXPECT_EQ(site.run("fill 0 3 -1 0 3 0 air"), R"({"changed":7})");
        EXPECT_EQ(site.run("undo;hash -9 -9 -9 9 9 9"), before);
        site.run("set 1 -1 0 air;set 5 8 5 air");
        EXPECT_EQ(site.at(1, 0, 0) + " " + site.at(5, 9, 5), "air torch");
    }
}

TEST(Shapes, PlantsThatWaterWashedAwayComeBackWithAnUndo) {
    Site site;
    site.run("fill 1 0 -2 3 0 2 poppy");
    const std::string before = site.run("hash -9 0 -9 9 3 9");
    EXPECT_THAT(site.run("set 0 0 0 water;tick 9;count 1 0 -2 3 0 2"),
                testing::Not(HasSubstr("poppy")));
    EXPECT_EQ(site.run("undo;tick 9;hash -9 0 -9 9 3 9"), before);
    EXPECT_EQ(site.run("redo;tick 9;set 0 0 0 air;tick 9;count 1 0 -2 3 0 2"), R"({"air":15})");
    EXPECT_EQ(site.run("undo;undo;tick 9;hash -9 0 -9 9 3 9"), before);
}

TEST(Shapes, PlanningSomeChunksAgainGivesWhatPlanningAllDoes) {
    Site site;
    site.run("fill 20 0 32 40 0 32 oak_fence;fill 20 0 30 40 0 30 oak_fence");
    const Edit edit{VoxelBox{{25, 0, 31}, {35, 0, 31}},
                    site.world.materials().require("oak_fence", {})};
    const History::Step all = site.world.editor().plan(edit);
    EXPECT_EQ(all.size(), 4);
    for (const ChunkDiff& diff : all) {
        const ChunkSet only = {diff.pos};
        const History::Step one = site.world.editor().plan(edit, {}, &only);
        ASSERT_EQ(one.size(), 1);
        const Chunk& old = *site.world.chunk(diff.pos);
        EXPECT_TRUE(ChunkDiff::between({}, one[0].applied_to(old, site.world.materials()),
                                       diff.applied_to(old, site.world.materials()),
                                       site.world.materials())
                        .empty());
    }
}

TEST(Shapes, BodiesClimbAreStoppedAndNeverSneakOffAnEdge) {
    for (const auto recipe : {stone_where, rock_where}) {
        Site site(recipe("-y"));
        const Vec3& feet = site.console.player().body.feet;
        site.run(
            "fill -3 -1 -9 30 -1 9 brick;set 1 0 0 oak_stairs[facing=east];set 2 1 0 "
            "oak_stairs[facing=east];fill 3 1 0 4 1 0 brick");
        site.run("tp 0.5 0 0.5;walk 1 0 0.7");
        EXPECT_NEAR(feet.y, 2, 1e-6);
        site.run("walk 1 1 5 sneak");
        EXPECT_LT(glm::distance(feet, Vec3(5.3, 2, 1.3)), 0.03);

        site.run("fill 10 0 -5 10 0 5 oak_fence;tp 8 0 0.5;walk 1 0 3 jump");
        EXPECT_NEAR(feet.x, 10 + 6 / 16.0 - 0.3, 1e-6);
        EXPECT_NEAR(sweep_box(site.world, {8, 1.3, 0.5}, Vec3(0.1), {5, 0, 0}).value().distance,
                    2.275, 1e-6);
        site.run("set 10 0 0 oak_gate[facing=east];use 10 0 0;tp 8 0 0.5;walk 1 0 1");
        EXPECT_GT(feet.x, 12);

        site.run("set 15 0 0 oak_door[facing=east];walk 1 0 2");
        EXPECT_NEAR(feet.x, 14.7, 1e-6);
        site.run("use 15 0 0;walk 1 0 0.1;use 15 0 0;walk 0 0 0.1");
        EXPECT_NEAR(feet.y, 0, 1e-6) << "a door that shuts pushes aside";

        site.run(
            "fill 20 0 0 24 5 0 brick;fill 19 0 0 19 5 0 ladder[facing=west];tp 18 0 0.5;walk 1 0 "
            "1.5");
        const double height = feet.y;
        EXPECT_GT(height, 2);
        site.run("walk 0 0 1 sneak");
        EXPECT_EQ(feet.y, height);
        site.run("walk 1 0 1.9");
        EXPECT_NEAR(feet.y, 6, 1e-6);
        EXPECT_GT(feet.x, 20);
    }
}

TEST(Shapes, ARoofAndAShutDoorKeepOutLightAndWaterAndStillShowLit) {
    Site site;
    site.run(
        "fill 0 0 0 6 2 6 brick;fill 1 0 1 5 2 5 air;fill 0 3 0 6 3 6 oak_slab;set 3 1 0 air;set 3 "
        "0 0 oak_door");
    EXPECT_EQ(site.run("set 3 0 -1 water;tick 9;count 1 0 1 5 2 5"), R"({"air":75})");
    site.run("set 3 0 -1 air;tick 9");
    EXPECT_EQ(site.world.lighting().at({3, 1, 2})[3], 0);

    const Neighbourhood around{site.world.chunks().chunks_around({}), site.world.materials()};
    const ChunkMesh mesh = ChunkMesher().mesh(around);
    LightLease lease;
    const ChunkColors colors =
        LightBaker().bake(mesh, around, site.world.lighting().around({}, lease));
    int checked = 0;
    for (const PackedQuad quad : mesh.blocks[0].quads) {
        const std::uint32_t sky = colors.vertex_lights[quad.first_light()].light >> 24;
        const bool is_door = quad.voxel().z == 0 && quad.voxel().x == 3 && quad.voxel().y < 2;
        if (quad.voxel().y == 3 && quad.face() == Face::pos_y) {
            ++checked;
            EXPECT_EQ(sky, 31 * VertexLight::steps_a_level);
        }
        if (is_door && quad.face() == Face::pos_z) {
            ++checked;
            EXPECT_EQ(sky, 0);
        }
        if (is_door && quad.face() == Face::pos_x) {
            ++checked;
            EXPECT_GT(sky, 0);
        }
    }
    EXPECT_GT(checked, 12);
    site.run("use 3 0 0");
    EXPECT_GT(site.world.lighting().at({3, 1, 2})[3], 20);
}

TEST(Shapes, PrefabsTurnTheirBlocksWithThem) {
    Site site(stone_where("-y") + R"([materials.step]
shape = "stairs"
[materials.rail]
shape = "fence"
[prefabs.porch]
key = { s = "step[facing=north]", b = "brick", r = "rail" }
layers = ["br / s."]
[[scatter]]
shape = "standing"
prefab = "porch"
spacing = 8
)");
    std::set<std::string> facings;
    VoxelBox{{0, 0, 0}, {95, 0, 95}}.for_each([&](VoxelPos p) {
        const MaterialInfo& info = site.world.materials()[site.world.at(p)];
        if (info.plain_name() == "rail") {
            EXPECT_THAT(info.name, HasSubstr("true"));
        }
        if (info.plain_name() != "step") return;
        facings.insert(site.state(p, "facing"));
        const VoxelPos back = across(p, face_of_heading(info.block->heading(info.variant)));
        EXPECT_EQ(site.at(back.x, back.y, back.z), "brick");
    });
    EXPECT_EQ(facings.size(), 4);
}

TEST(Shapes, EveryPresetHasTheUsualOnesAndTheCatalogFitsAnyOfThem) {
    EXPECT_GE(catalog().size(), 60);
    for (const std::string_view preset : preset_names()) {
        TestWorld test(load_recipe(std::string(preset)));
        for (const char* name : {"oak_stairs", "oak_slab", "oak_fence", "oak_door", "stone_slab",
                                 "glass_pane", "ladder"})
            EXPECT_TRUE(test.world.materials().find(name)) << preset << " " << name;
        for (const MaterialInfo& info : catalog())
            test.world.adopt_materials(lacking_for(info.name, test.world.materials(), {}));
        EXPECT_LT(test.world.materials().size(), MaterialTable::limit * 3 / 4);
    }
}

}  // namespace
}  // namespace karst
