#include "world/paste.hpp"

#include "formats/toml_reader.hpp"
#include "game/console.hpp"
#include "net/party.hpp"
#include "support/made_files.hpp"
#include "world/queries.hpp"

namespace karst {
namespace {

const std::string lamp =
    vox_file(vox_model({3, 1, 1}, {{0, 0, 0, 216}, {2, 0, 0, 1}}) +
             vox_chunk("MATL", little({1}) + vox_keys({{"_type", "_emit"}, {"_flux", "2"}})));
const VoxelBox site = VoxelBox{}.grown(70);

std::string run(World& world, const std::string& line) {
    return Console(world).run(line, {"script", 3}).value();
}
std::string name_at(const World& world, VoxelPos p) { return world.materials()[world.at(p)].name; }

TEST(Paste, BringsItsMaterialsShinesAndIsOneStepToUndo) {
    const TempFolder folder;
    TestWorld test("-y");
    const std::string file = folder.write("a  lamp #1.VOX", lamp);
    const std::uint64_t before = hash_voxels(test.world, site);
    EXPECT_EQ(run(test.world, "paste \"" + file + "\" -1 -1 5 # here"), R"({"changed":2})");
    EXPECT_EQ(name_at(test.world, {-1, -1, 5}), "vox_ee0000");
    EXPECT_EQ(name_at(test.world, {0, -1, 5}), "stone");
    EXPECT_EQ(test.world.lighting().at({1, 0, 5})[0], 27);
    EXPECT_EQ(run(test.world, "undo"), R"({"changed":2})");
    EXPECT_EQ(hash_voxels(test.world, site), before);
    const std::size_t materials = test.world.materials().size();
    EXPECT_EQ(run(test.world, "paste " + folder.write("two words.vox", lamp) + " 0 0 0"),
              R"({"changed":2})");
    EXPECT_EQ(test.world.materials().size(), materials);
}

TEST(Paste, AWorldThatHasManyColoursUsesTheNearest) {
    const TempFolder folder;
    TestWorld test("-y");
    std::vector<MaterialText> greens;
    for (int i = 0; i < 3100; ++i)
        greens.push_back({fmt::format("vox_{:06x}", i), fmt::format("{{ color = '#{:06x}' }}", i)});
    greens.push_back({"vox_e01000", "{ color = '#e01000' }"});
    test.world.authority().add_materials(greens);
    paste(test.world, folder.write("l.vox", lamp), {});
    EXPECT_EQ(name_at(test.world, {}), "vox_e01000");
    EXPECT_THAT(name_at(test.world, {2, 0, 0}), StartsWith("vox_ffffff_lamp"));
}

TEST(Paste, ItsMaterialsOutlastSavingAndAnotherRecipe) {
    const TempFolder folder;
    ThreadPool jobs(1);
    WorldFile::create(folder / "w.karst", recipe_from(stone_where("-y")).source);
    {
        World world(folder / "w.karst", Access::write, jobs);
        paste(world, folder.write("l.vox", lamp), {0, 4, 0});
        world.change_recipe(recipe_from(stone_where("-9 - y") + "\n[materials.more]"));
    }
    const World world(folder / "w.karst", Access::read, jobs);
    EXPECT_EQ(name_at(world, {2, 4, 0}), "vox_ffffff_lamp28");
    EXPECT_EQ(world.lighting().at({2, 5, 0})[1], 27);
}

TEST(Paste, BlocksFollowTheTablesAndUnknownOnesKeepTheirNames) {
    const TempFolder folder;
    TestWorld test(
        recipe_from(stone_where("1") +
                    "\n[blocks]\n'*_wool' = 'brick'\n'mod:skip' = ''\n'mod:a*c*e' = 'brick'\n"));
    const std::vector<std::pair<std::string, std::string>> blocks = {
        {"minecraft:air", "air"},
        {"minecraft:structure_void", "stone"},
        {"minecraft:oak_log[axis=y]", "oak_log[axis=y]"},
        {"minecraft:spruce_stairs", "spruce_stairs[facing=north,half=bottom,shape=straight]"},
        {"minecraft:stone_brick_stairs", "masonry_stairs[facing=north,half=bottom,shape=straight]"},
        {"minecraft:light_blue_stained_glass_pane",
         "light_blue_glass_pane[east=true,north=true,south=true,west=false]"},
        {"default:dirt_with_grass", "grass"},
        {"minecraft:red_wool", "brick"},
        {"mod:skip", "stone"},
        {"mod:abcde", "brick"},
        {"mod:ae", "mod:ae"},
        {"mod:ruby", "gem2"},
        {"x:\"]\n[ y'", "x:\"]"}};
    std::vector<std::string> names;
    for (const auto& block : blocks) names.push_back(block.first);
    folder.write(
        "blocks.toml",
        "[blocks]\nruby = 'gem2'\n[materials.gem2]\nemit = [9, 0, 0]\ntop.color = '#ff0000'");
    const std::string file =
        folder.write("s.schem", schem_file(2, {static_cast<int>(names.size()), 1, 1}, names));
    EXPECT_EQ(run(test.world, "paste " + file + " 0 0 0"),
              R"({"changed":11,"unknown":{"mod:ae":1,"x:\"]":1}})");
    for (int x = 0; x < std::ssize(blocks); ++x)
        EXPECT_EQ(name_at(test.world, {x, 0, 0}), blocks[x].second);
    EXPECT_EQ(test.world.materials()[test.world.at({11, 0, 0})].top.color, (Color{255, 0, 0}));
}

TEST(Paste, WhatOneWalksThroughStaysSoAndOreStaysOre) {
    const TempFolder folder;
    const auto pasted = [&](const std::string& block) {
        TestWorld test("-1");
        EXPECT_THAT(
            paste(test.world, folder.write("s.schem", schem_file(2, {1, 1, 1}, {block})), {})
                .unknown,
            testing::IsEmpty());
        const Material material = test.world.at({});
        return std::pair(test.world.materials().is_full(material), name_at(test.world, {}));
    };
    for (const char* thin :
         {"doors:hidden", "doors:door_wood_a", "default:ladder_wood", "default:snow",
          "minecraft:copper_door", "minecraft:stone_button", "minecraft:melon_stem",
          "minecraft:snow[layers=1]", "minecraft:stone_pressure_plate"})
        EXPECT_FALSE(pasted(thin).first) << thin;
    for (const char* solid : {"minecraft:magma_block", "minecraft:snow[layers=8]",
                              "minecraft:mushroom_stem", "minecraft:melon"})
        EXPECT_TRUE(pasted(solid).first) << solid;
    for (const char* ore : {"minecraft:deepslate_gold_ore", "minecraft:diamond_ore",
                            "minecraft:copper_ore", "default:stone_with_iron"}) {
        TestWorld test("-1");
        paste(test.world, folder.write("s.schem", schem_file(2, {1, 1, 1}, {ore})), {});
        EXPECT_EQ(test.world.materials()[test.world.at({})].side.pattern, Pattern::ore) << ore;
    }
}

TEST(Paste, AWordTooManyIsNotTakenForPartOfTheFilesName) {
    const TempFolder folder;
    TestWorld test("-y");
    const std::string file = folder.write("old house 2.vox", lamp);
    EXPECT_THAT(refusal([&] { run(test.world, "paste " + file + " 0 0 0 90"); }),
                AllOf(HasSubstr("unexpected \"90\""), HasSubstr("paste FILE X Y Z")));
    EXPECT_EQ(run(test.world, "paste " + file + " 0 0 0"), R"({"changed":2})");
}

TEST(Paste, EveryBuiltInRuleHasItsMaterial) {
    const TomlFile table(built_in_blocks(), "");
    for (const TomlValue& rule : table.root().require("blocks", "").entries())
        EXPECT_TRUE(rule.text().empty() || rule.text() == "air" ||
                    table.root().require("materials", "").find(rule.text()))
            << rule.text();
}

TEST(Paste, ARoomInSmoothRockShowsItsOwnWalls) {
    const TempFolder folder;
    TestWorld test(recipe_from(rock_where("1")));
    std::vector<std::string> blocks;
    VoxelBox{{}, {4, 4, 4}}.for_each([&](VoxelPos p) {
        blocks.emplace_back(p.x > 0 && p.x < 4 && p.y > 0 && p.y < 4 && p.z < 4 ? "air" : "bricks");
    });
    paste(test.world, folder.write("s.schem", schem_file(3, {5, 5, 5}, blocks)), {30, 30, 30});
    const Vec3 middle(32.5);
    for (const Vec3 direction : {Vec3(1, 0, 0), {0, -1, 0}, {0, 0, 1}})
        EXPECT_DOUBLE_EQ(raycast(test.world, middle, direction, 9).value().distance, 1.5);
    EXPECT_NEAR(raycast(test.world, middle, {0, 0, -1}, 9).value().distance, 2.5, 0.02);
}

TEST(Paste, WhatIsRefusedChangesNothing) {
    const TempFolder folder;
    TestWorld test("-y");
    std::vector<std::string> many;
    for (int i = 0; i < 4100; ++i) many.push_back(fmt::format("mod:b{}", i));
    const std::size_t materials = test.world.materials().size();
    for (const auto& [words, message] : std::vector<std::pair<std::string, std::string>>{
             {folder / "none.vox 0 0 0", "none.vox: cannot read"},
             {folder.write("t.vox", lamp.substr(0, 40)) + " 0 0 0", "t.vox: it is truncated"},
             {folder.write("l.vox", lamp) + " 1073741823 0 0", "world's edge"},
             {folder / "l.vox 0 0", "too few"},
             {"'l.vox 0 0 0", "not closed"},
             {folder.write("h.png", "") + " 0 0 0", "not a model"},
             {folder.write("m.mts", mts_file(4, {4100, 1, 1}, many)) + " 0 0 0",
              "limit of 4096 materials"}})
        EXPECT_THAT(refusal([&, line = "paste " + words] { run(test.world, line); }),
                    AllOf(StartsWith("script:3: "), HasSubstr(message)));
    folder.write("blocks.toml", "[blocks]\n\na = 'brik'");
    EXPECT_THAT(refusal([&] {
                    paste(test.world, folder.write("a.mts", mts_file(4, {1, 1, 1}, {"a"})), {});
                }),
                HasSubstr("blocks.toml:3: unknown material"));
    EXPECT_EQ(test.world.materials().size(), materials);
    EXPECT_THAT(test.world.chunks().edited(), testing::IsEmpty());
}

TEST(Paste, InASharedWorldEveryoneGetsTheModelAndItsMaterials) {
    const TempFolder folder;
    Random random(1);
    std::vector<std::array<int, 4>> voxels;
    VoxelBox{{}, {39, 39, 39}}.for_each([&](VoxelPos p) {
        voxels.push_back({p.x, p.y, p.z, random.integer(0, 255)});
    });
    const std::string file = folder.write("noise.vox", vox_file(vox_model({40, 40, 40}, voxels)));
    TestWorld alone("-y");
    const std::int64_t changed = paste(alone.world, file, {-9, -9, -9}).changed;

    Party party(stone_where("-y"));
    const auto early = party.join("early", 64), author = party.join("author");
    EXPECT_EQ(paste(author->world(), file, {-9, -9, -9}).changed, changed);
    const auto late = party.join("late");
    for (Client* client : {early.get(), author.get(), late.get()}) {
        client->world().catch_up(site);
        EXPECT_EQ(hash_voxels(client->world(), site), hash_voxels(alone.world, site));
    }
    EXPECT_EQ(author->world().undo(), changed);
    const std::vector<MaterialText> bad = {{"a", "{ texture = 'a.png' }"}};
    EXPECT_THAT(refusal([&] {
                    Authority& server = late->world().authority();
                    server.wait(server.add_materials(bad));
                }),
                HasSubstr("only a recipe's material"));
}

TEST(Paste, AGuestWhoDropsOutMidwayLeavesNoneOfIt) {
    const TempFolder folder;
    const std::string file = folder.write(
        "block.mts",
        mts_file(4, {64, 64, 64}, std::vector<std::string>(std::size_t{64} * 64 * 64, "brick")));
    Party party(stone_where("-y"));
    const auto witness = party.join("witness");
    const auto bricks = [&] {
        witness->world().catch_up(site);
        return count_voxels(witness->world(), site)[2];
    };
    {
        // The pieces fill its window, so it gives up before it has asked for them to be placed.
        std::optional<Client> guest;
        const auto has_sent_pieces = [&] { return guest && guest->unanswered() > 1; };
        guest.emplace(party.server->invite(), party.jobs,
                      ClientOptions{.name = "guest", .is_cancelled = has_sent_pieces});
        EXPECT_THAT(failure_of([&] { paste(guest->world(), file, {}); }), HasSubstr("interrupted"));
        EXPECT_EQ(guest->unanswered(), 64);
        ASSERT_TRUE(eventually([&] { return (void)guest->update(1), guest->unanswered() == 0; }));
    }
    EXPECT_EQ(bricks(), 0);
    EXPECT_EQ(paste(party.join("guest")->world(), file, {}).changed, 64 * 64 * 64);
    EXPECT_EQ(bricks(), 64 * 64 * 64);
}

TEST(Volume, TheValuesPresentAreThoseThatAreCounted) {
    Random random(3);
    Volume volume({70, 33, 5});
    // What is filled first leaves no trace.
    volume.fill([](VoxelPos) { return 299; });
    volume.fill([&](VoxelPos p) { return p.x < 32 ? 7 : 3 * random.integer(0, 90); });
    std::vector<bool> counted;
    for (const std::int64_t count : volume.counts(300)) counted.push_back(count > 0);
    EXPECT_EQ(volume.present(300), counted);
    EXPECT_EQ(std::ranges::count(counted, true), 91);
}

TEST(Prefab, ComesFromAFileCroppedAndTheWorldNeedsThatNoMore) {
    const TempFolder folder;
    folder.write("tree.mts", mts_file(4, {3, 2, 1},
                                      {"air", "default:tree", "?air", "air", "mod:crown", "air"}));
    const std::string text =
        stone_where("-y") +
        "\n[[scatter]]\nshape = 'standing'\nprefab = 'tree'\nspacing = 8\n[prefabs.tree]\nfile = ";
    const WorldSource source = load_recipe(folder.write("r.toml", text + "'tree.mts'")).source;
    EXPECT_EQ(source.assets.at(":blocks").view(), built_in_blocks());
    TestWorld test(compile_recipe(source));
    EXPECT_EQ(run(test.world, "count 0 0 0 63 1 63"),
              R"({"air":8064,"mod:crown":64,"oak_log":64})");
    folder.write("long.vox", vox_file(vox_model({40, 1, 1}, {{0, 0, 0, 1}, {32, 0, 0, 1}})));
    EXPECT_THAT(refusal([&] { (void)load_recipe(folder.write("r.toml", text + "'long.vox'")); }),
                HasSubstr("limit of 32 voxels a side"));
}

}  // namespace
}  // namespace karst
