// One text after another in place of a world's recipe, with the files that it has.
#include "formats/png.hpp"
#include "game/console.hpp"
#include "recipe/decoded_file.hpp"
#include "recipe/recipe_drafts.hpp"
#include "store/checksums.hpp"
#include "support/made_files.hpp"
#include "support/process.hpp"
#include "world/queries.hpp"

namespace karst {
namespace {

const std::string knoll =
    stone_where("knoll(x, z) - y") + "[fields]\ntall = 1\n[heightmaps.knoll]\nfile = 'k.r16'\n";
const std::string four_samples("\1\1\2\2\3\3\4\4", 8);

std::uint64_t voxels_in(Recipe recipe, VoxelPos middle = {}) {
    return hash_voxels(TestWorld(std::move(recipe)).world, VoxelBox{middle, middle}.grown(20));
}

/// A slope of 16-bit samples.
std::string slope(int side) {
    std::string samples;
    for (int i = 0; i < side * side; ++i)
        append_values(samples, static_cast<std::uint16_t>(i % side / 3 + i / side / 5));
    return samples;
}

/// Compiles `text` as a page with no threads does. Returns how many attempts the files took to come
/// back, which is 0 if none had to be decoded.
int revise_elsewhere(RecipeDrafts& drafts, Recipe& recipe, const std::string& text) {
    try {
        recipe = drafts.compile(recipe, text);
        return 0;
    } catch (const Undecoded& lack) {
        const TempFolder folder;
        decode_for_drafts(text, lack.seed, drafts.files(), drafts.known(), folder / "decoded");
        for (const auto& entry : unpack_decoded(folder / "decoded"))
            EXPECT_THAT(drafts.known(), testing::Not(testing::Contains(entry.first)));
        const Unfinished unfinished;
        const int attempts =
            attempts_to([&] { drafts.take_decoded(folder / "decoded", unfinished); });
        // As when an edit starts the change again.
        EXPECT_EQ(attempts_to([&] { drafts.take_decoded(folder / "decoded", unfinished); }), 1);
        recipe = drafts.compile(recipe, text);
        return attempts;
    }
}

TEST(RecipeDrafts, ShareAHeightmapUnlessItIsReadInAnotherWay) {
    const FilesInMemory files = {{"k.r16", four_samples}};
    const Recipe first = read_recipe_in_memory("r", knoll + "exaggerate = 'tall'", files);
    const auto table_of = [](const Recipe& recipe) { return recipe.decoded.begin()->second; };
    const auto bytes_of = [](const Recipe& recipe) {
        return static_cast<const void*>(recipe.source.assets.at("k.r16").view().data());
    };
    RecipeDrafts drafts(true);
    for (int count = 0; const char* option :
                        {"exaggerate = 'tall + 1'", "spacing = 3", "spacing = [1, 3]", "height = 9",
                         "smooth = true", "size = [4, 1]", "big_endian = true"}) {
        Recipe revised = drafts.compile(first, knoll + option);
        EXPECT_EQ(table_of(revised) == table_of(first), ++count <= 4) << option;
        EXPECT_EQ(table_of(drafts.compile(first, "seed = 9\n" + knoll + option)),
                  table_of(revised));
        EXPECT_EQ(bytes_of(revised), bytes_of(first));
        EXPECT_EQ(voxels_in(std::move(revised)),
                  voxels_in(read_recipe_in_memory("r", knoll + option, files)));
    }
}

TEST(RecipeDrafts, KeepTheWorldsSeedUntilTheTextsIsChanged) {
    const std::string text = stone_where("-y");
    Recipe recipe = read_recipe_in_memory("r", "seed = 3\n" + text, {}, 77);
    RecipeDrafts drafts(true);
    for (const auto& [line, seed] :
         {std::pair{"seed = 3 # again\n", 77}, {"seed = 3\n", 77}, {"", 0}, {"seed = 3\n", 3}}) {
        recipe = drafts.compile(recipe, line + text);
        EXPECT_EQ(recipe.source.seed, seed) << line;
    }
}

TEST(RecipeDrafts, KeepAFileThatTheTextNoLongerNames) {
    const Recipe first = read_recipe_in_memory("recipe", knoll, {{"k.r16", four_samples}});
    RecipeDrafts drafts(true), later(true);
    const Recipe saved = compile_recipe(drafts.compile(first, "extends = 'flat'").source);
    EXPECT_FALSE(drafts.needs_files());
    EXPECT_TRUE(later.compile(saved, knoll).source == first.source);
    EXPECT_TRUE(later.needs_files());
    EXPECT_THAT(saved.unnamed, testing::ElementsAre("k.r16"));
    const std::string respelled = knoll.substr(0, knoll.find("k.r16")) + "./k.r16'";
    EXPECT_THAT(later.compile(first, respelled).source.assets, testing::SizeIs(1));
}

TEST(RecipeChange, StoresTheFilesThatHaveComeGoneOrChanged) {
    const TempFolder folder;
    ThreadPool jobs(1);
    const std::string samples = slope(1024);
    const WorldSource first = read_recipe_in_memory("recipe", knoll, {{"k.r16", samples}}).source;
    WorldFile::create(folder / "w.karst", first);
    const auto stored = [&] {
        return WorldFile(folder / "w.karst", Access::read, generator_version).source();
    };
    World world(folder / "w.karst", Access::write, jobs);
    const std::uint64_t fingerprint = world.fingerprint();
    const auto change_to = [&](Recipe recipe) {
        RecipeChange change{std::move(recipe)};
        const int attempts = attempts_to([&] { world.rebaser()(change); });
        world.change_recipe(std::move(change));
        (void)Console(world).run("save", {});
        return attempts;
    };
    change_to(recipe_from(stone_where("-y")));
    EXPECT_THAT(stored().assets, testing::IsEmpty());
    EXPECT_GT(change_to(compile_recipe(first)), 2);
    EXPECT_TRUE(stored() == first);
    EXPECT_EQ(world.fingerprint(), fingerprint);
    change_to(read_recipe_in_memory("recipe", knoll, {{"k.r16", four_samples}}));
    EXPECT_EQ(stored().assets.at("k.r16").view(), four_samples);
    EXPECT_NE(world.fingerprint(), fingerprint);
}

TEST(RecipeDrafts, TakeAHeightmapAndAPictureFromAnotherEngineInSteps) {
    Image colors(3, 2);
    colors.at(2, 1) = {90, 90, 90};
    const std::string samples = slope(1100), picture = encode_png(colors),
                      other = "[heightmaps.other]\nfile = 'o.png'\n";
    const FilesInMemory files = {{"k.r16", samples}, {"o.png", picture}};
    Recipe recipe = read_recipe_in_memory("r", knoll + "height = 3000\n" + other, files);
    const std::uint64_t rough = voxels_in(recipe, {1000, 20, 1000});
    RecipeDrafts drafts(false);
    EXPECT_EQ(revise_elsewhere(drafts, recipe, knoll + "height = 9\n" + other), 0);

    const std::string text =
        knoll + "height = 3000\nsmooth = true\n" + other + "[materials.tile]\ntexture = 'o.png'\n";
    EXPECT_GT(revise_elsewhere(drafts, recipe, text), 4) << "one for each megabyte";
    EXPECT_EQ(revise_elsewhere(drafts, recipe, text + "# again"), 0);
    const Recipe plain = read_recipe_in_memory("r", text, files);
    ASSERT_EQ(recipe.decoded.size(), 3);
    for (const auto& [key, file] : plain.decoded) {
        const auto& content = recipe.decoded.at(key)->content;
        if (const auto* image = std::get_if<Image>(&file->content)) {
            EXPECT_EQ(std::get<Image>(content).width, 3);
            EXPECT_EQ(std::get<Image>(content).pixels, image->pixels);
            continue;
        }
        const HeightPyramid &wanted = std::get<HeightPyramid>(file->content),
                            &taken = std::get<HeightPyramid>(content);
        EXPECT_TRUE(taken.map.values == wanted.map.values);
        EXPECT_TRUE(std::ranges::equal(taken.levels, wanted.levels, [](auto& a, auto& b) {
            return a.width == b.width && a.ranges == b.ranges;
        }));
    }
    const std::uint64_t smooth = voxels_in(recipe, {1000, 20, 1000});
    EXPECT_EQ(smooth, voxels_in(plain, {1000, 20, 1000}));
    EXPECT_NE(smooth, rough);
    EXPECT_THAT(refusal([&] { revise_elsewhere(drafts, recipe, knoll + "size = [7, 7]"); }),
                AllOf(StartsWith("recipe:"), HasSubstr("not 7 x 7")));
}

TEST(RecipeDrafts, TakeASurveyFromAnotherEngine) {
    if (!is_installed("cavern")) GTEST_SKIP() << "Survex is not installed";
    const std::string survey = survex_file("*fix 1 0 0 0\n1 2 9 0 0\n2 3 9 90 -15\n"),
                      text = stone_where("0 - cave(x, y, z)") + "[surveys.cave]\nfile = 'c.3d'\n";
    const FilesInMemory files = {{"c.3d", survey}};
    Recipe recipe = read_recipe_in_memory("r", text, files);
    const std::uint64_t narrow = voxels_in(recipe);
    RecipeDrafts drafts(false);
    EXPECT_GT(revise_elsewhere(drafts, recipe, text + "size = 7"), 0);
    EXPECT_EQ(voxels_in(recipe), voxels_in(read_recipe_in_memory("r", text + "size = 7", files)));
    EXPECT_NE(voxels_in(recipe), narrow);
}

TEST(Checksum, IsTheSameInSteps) {
    const std::string bytes = slope(1200);
    for (const std::size_t size : {0, 1, 240, 241, 1 << 20, 2 << 20, 2'500'001}) {
        const FileBytes file(bytes.substr(0, size));
        const WorldSource source{"name", "", -5, 2, {{"a", file}, {"b", file}}};
        const Unfinished unfinished;
        std::int64_t sum = 0;
        EXPECT_EQ(attempts_to([&] { sum = checksum_in_steps(source, unfinished); }),
                  1 + 2 * (size >> 20U));
        EXPECT_EQ(sum, checksum(source)) << size;
    }
}

}  // namespace
}  // namespace karst
