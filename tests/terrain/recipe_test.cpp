#include "formats/png.hpp"
#include "support/support.hpp"

namespace karst {
namespace {

std::string repeated(const std::string& part) {
    std::string text;
    for (int i = 0; i < 100'000; ++i) text += part;
    return text;
}

std::string mistake_in(const std::string& text) {
    return refusal([&] { (void)recipe_from(text); });
}

TEST(Recipe, MistakesNameTheLineAndTheFix) {
    const std::string base = stone_where("-y");  // Five lines.
    const std::vector<std::pair<std::string, std::string>> cases = {
        {"sead = 1\n" + base, "1: unknown key \"sead\"\n  fix: write \"seed\""},
        {base + "treshold = 1",
         "6: unknown key \"treshold\" in \"terrain\"\n  fix: write \"threshold\""},
        {base + "[[layers]]\ndepth = 1\nmaterial = 'brik'",
         "8: unknown material \"brik\"\n  fix: write \"brick\""},
        {base + "[fields]\nheight = 1\nunused = '''\n1 +\nhieght\n'''",
         "10: unknown name \"hieght\"\n  fix: write \"height\""},
        {base + "[fields]\na = 'b'\nb = 'c'\nc = 'a + 1'",
         "9: fields form a cycle: a -> b -> c -> a"},
        {base + "[fields]\nx = 1", "7: \"x\" cannot name a field"},
        {base + "[fields]\na = nan", "7: \"a\" must be a number"},
        {base + "[fields]\na = true", "7: \"a\" must be a number or a formula"},
        {base + "[spawn]\nat = [0, 0, 0]\nwhere = 'hight'", "8: unknown name"},
        {base + "\"#\"" + repeated(".a") + " = 1", "6: a key has more than the limit"},
        {base + "'=,'.\"\\\"#\"" + repeated(".'+'") + " = 1", "6: a key has more than the limit"},
        {base + "a = '''\n#''''\nb" + repeated(".a") + " = 1", "8: a key has more than the limit"},
        {base + "top = 1.5 # " + repeated("."), "6: \"top\" must be a whole number"},
        {base + "top = 1.5", "6: \"top\" must be a whole number"},
        {base + "top = 0\nfloor = { y = 1, material = 'stone' }", "7: the floor is above the top"},
        {base + "[[lodes]]\nmaterial = 'brick'\nthreshold = 0",
         "6: \"lodes\" has no \"scale\"\n  fix: add scale = 12"},
        {base + "[materials.Stone]", "6: there is already a material"},
        {base + "[materials.air]", "6: there is already a material"},
        {base + "[materials.'a b']", "6: \"a b\" cannot name a material"},
        {base + "[materials.a]\ncolor = 'red'", "7: \"red\" is not a colour"},
        {base + "[materials.a]\nemit = [1, 2, 32]",
         "7: \"emit\" must be a whole number from 0 to 31"},
        {base + "[materials.a]\nshape = 'cub'", "7: unknown shape \"cub\"\n  fix: write \"cube\""},
        {base + "[materials.a]\ntexture = 'no-such.png'", "7: \"no-such.png\": cannot read it"},
        {base + "seed = 4", "6: the seed is under [terrain]"},
        {base + "flood = { y = 0, material = 'brick' }", "6: the flood cannot be of that material"},
        {base + "[[scatter]]\nshape = 'hanging'\nmaterial = 'brick'\nspacing = 3\nlength = [4, 2]",
         "10: the least is more than the most"},
        {base + "[atmosphere]\nskye = false",
         "7: unknown key \"skye\" in \"atmosphere\"\n  fix: write \"sky\""},
        {base + "top = ", "6: not valid TOML"},
        {"", "1: the file has no \"terrain\""}};
    for (const auto& [text, message] : cases)
        EXPECT_THAT(mistake_in(text), StartsWith("test.toml:" + message));
}

TEST(Recipe, ThoseInTheManualCompile) {
    for (const char* page : {KARST_SOURCE "/README.md", KARST_SOURCE "/docs/recipes.md",
                             KARST_SOURCE "/docs/light.md", KARST_SOURCE "/docs/structures.md"}) {
        const std::string text = contents(page);
        const std::size_t start = text.find("```toml\n") + 8;
        EXPECT_EQ(mistake_in(text.substr(start, text.find("```", start) - start)), "") << page;
    }
}

TEST(Recipe, RefusesPastItsLimits) {
    std::string chain = stone_where("f0") + "[fields]\n", materials = stone_where("1"),
                dotted = "a";
    for (int i = 0; i < 5000; ++i) {
        chain += "f" + std::to_string(i) + " = 'f" + std::to_string(i + 1) + "'\n";
        materials += "[materials.m" + std::to_string(i) + "]\n";
    }
    for (int i = 0; i < 200000; ++i) dotted += ".a";
    EXPECT_THAT(mistake_in(chain), HasSubstr("limit of 200"));
    EXPECT_THAT(mistake_in(materials), HasSubstr("limit of 4096"));
    EXPECT_THAT(mistake_in(dotted + " = 1"), HasSubstr("limit of 64"));
    EXPECT_THAT(mistake_in("a = " + std::string(100000, '[')), HasSubstr("not valid TOML"));
    EXPECT_EQ(mistake_in("# " + std::string(200, '.') + "\n" + stone_where("1")), "");
}

TEST(Recipe, KeepsItsPicturesSoThatItNeedsNoFiles) {
    const TempFolder folder;
    Image red(2, 3);
    red.pixels.assign(6, {200, 10, 10});
    folder.write("red.png", encode_png(red));
    const std::string path = folder.write(
        "r.toml", stone_where("-y") + "[materials.tile]\ntop = { texture = 'red.png' }");
    const WorldSource source = load_recipe(path).source;
    folder.write("red.png", "junk");
    EXPECT_THAT(refusal([&] { (void)load_recipe(path); }),
                HasSubstr("r.toml:7: \"red.png\" is not a readable PNG"));

    const Recipe recipe = compile_recipe(source);
    const MaterialInfo& tile = recipe.materials[recipe.materials.require("TILE", {})];
    EXPECT_EQ(tile.top.picture->pixels, red.pixels);
    EXPECT_EQ(tile.top.color, red.pixels[0]);
    EXPECT_EQ(tile.side.picture, nullptr);
}

}  // namespace
}  // namespace karst
