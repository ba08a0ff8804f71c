#include "formats/png.hpp"
#include "support/support.hpp"
#include "world/queries.hpp"

namespace karst {
namespace {

constexpr const char* base_recipe = R"(seed = 4
[fields]
height = 5
[terrain]
density = "height - y"
material = "stone"
carve = "x > 20"
[[layers]]
name = "turf"
material = "grass"
depth = 1
[[lodes]]
name = "first"
material = "grass"
scale = 4
threshold = 0.4
max_y = -20
[[lodes]]
name = "second"
material = "gold"
scale = 4
threshold = 0.4
min_y = -10
max_y = 0
[materials]
stone = { color = "#808080", pattern = "cobble" }
grass = {}
gold = {}
)";

std::string name_at(const World& world, VoxelPos p) { return world.materials()[world.at(p)].name; }

TEST(Extends, OverridesKeysMergesNamedTablesAndDropsParts) {
    const TempFolder folder;
    folder.write("base.toml", base_recipe);
    TestWorld plain(load_recipe(folder.write("same.toml", "extends = 'base.toml'")));
    TestWorld varied(load_recipe(folder.write("mine.toml", R"(extends = "base.toml"
drop = ["lodes.first", "terrain.carve"]
fields.height = 9
materials.ash = {}
materials.stone.color = "#102030"
[[layers]]
name = "turf"
depth = 3
[[layers]]
material = "ash"
depth = 1
)")));
    const World& world = varied.world;
    EXPECT_EQ(world.recipe().source.seed, 4);
    EXPECT_EQ(name_at(world, {30, 8, 0}), "ash");
    EXPECT_EQ(name_at(world, {30, 6, 0}), "grass");
    EXPECT_EQ(name_at(world, {30, 5, 0}), "stone");
    const MaterialInfo& stone = world.materials()[static_cast<Material>(1)];
    EXPECT_TRUE(stone.top.color == (Color{0x10, 0x20, 0x30}) &&
                stone.top.pattern == Pattern::cobble);
    const VoxelBox gold{{-20, -10, -20}, {10, 0, 20}}, deep = gold.moved({0, -30, 0});
    EXPECT_EQ(hash_voxels(world, gold), hash_voxels(plain.world, gold));
    EXPECT_GT(count_voxels(plain.world, deep)[2], 0);
    EXPECT_EQ(count_voxels(world, deep)[2], 0);
}

TEST(Extends, NamesAndSeedsKeepThingsInPlace) {
    const Recipe whole = load_recipe("dungeon"),
                 less = recipe_from("extends = 'dungeon'\ndrop = 'treasure.gold'");
    EXPECT_EQ(less.treasure_kinds.at(0).seed, whole.treasure_kinds.at(1).seed);
    const auto halls = [](const std::string& more) {
        return recipe_from("extends = 'dungeon'\n[[rooms]]\nname = 'halls'\n" + more)
            .rooms.at(0)
            .seed;
    };
    EXPECT_EQ(halls("loops = 0.5"), whole.rooms.at(0).seed);
    EXPECT_NE(halls("seed = 1"), whole.rooms.at(0).seed);
}

TEST(Extends, ASavedWorldKeepsEveryBaseAndItsPictures) {
    const TempFolder folder;
    std::filesystem::create_directory(folder / "lib");
    folder.write("lib/t.png", encode_png(Image(2, 2)));
    folder.write("lib/base.toml", "extends = 'flat'\n[materials.tile]\ntexture = 't.png'");
    const Recipe recipe = load_recipe(
        folder.write("mine.toml", "extends = 'lib\\base.toml'\nterrain.material = 'tile'"));
    EXPECT_THAT(recipe.source.assets,
                testing::ElementsAre(testing::Key("flat"), testing::Key("lib/base.toml"),
                                     testing::Key("lib/t.png")));
    WorldSource source = recipe.source;
    std::filesystem::remove_all(folder / "lib");
    source.name = "flat";  // As a guest is told of flat.toml.
    source.assets["flat"] = FileBytes(recipe_text("flat") + "\n[materials.older]\n");
    EXPECT_TRUE(compile_recipe(source).materials.find("older"));
}

TEST(Extends, MistakesNameTheFileThatHasThem) {
    const TempFolder folder;
    const auto failure = [&](const std::string& text) {
        return refusal([&] { (void)load_recipe(folder.write("mine.toml", text)); });
    };
    folder.write("bad.toml", std::string(base_recipe) + "clay = { colour = 1 }");
    folder.write("ring.toml", "extends = './mine.toml'");
    folder.write("base.toml", base_recipe);
    EXPECT_THAT(failure("extends = 'bad.toml'"), HasSubstr("bad.toml:29: unknown key"));
    EXPECT_THAT(failure("extends = 'base.toml'\n\nfields.height = 'hight'"),
                HasSubstr("mine.toml:3: unknown name"));
    EXPECT_THAT(failure("extends = 'base.toml'\n[[layers]]\nname = 'turf'\ndepth = 99"),
                HasSubstr("mine.toml:4:"));
    EXPECT_THAT(failure("extends = 'ring.toml'"), HasSubstr("in a ring"));
    EXPECT_THAT(failure("extends = 'overwold'"),
                AllOf(HasSubstr("mine.toml:1:"), HasSubstr("overworld")));
    EXPECT_THAT(failure("extends = 'gone.toml'"), HasSubstr("mine.toml:1:"));
    EXPECT_THAT(failure("extends = 'base.toml'\ndrop = 'lodes.third'"),
                HasSubstr("has no \"lodes.third\""));
    EXPECT_THAT(failure("extends = 'base.toml'\ndrop = 'lodes.frist'"), HasSubstr("lodes.first"));
    EXPECT_EQ(failure("extends = 'base.toml'\ndrop = 'lodes.first.max_y'"), "");
    EXPECT_THAT(failure("extends = 'base.toml'\ndrop = 'fields.height'"),
                AllOf(HasSubstr("base.toml:5:"), HasSubstr("mine.toml:2 drops")));
    EXPECT_THAT(failure("extends = 'base.toml'\n[lodes.first]\nscale = 9"), HasSubstr("[[lodes]]"));
    for (int i = 0; i < 9; ++i)
        folder.write(std::to_string(i) + ".toml", "extends = '" + std::to_string(i + 1) + ".toml'");
    EXPECT_THAT(failure("extends = '0.toml'"), HasSubstr("limit of 8"));
}

}  // namespace
}  // namespace karst
