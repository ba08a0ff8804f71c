// Each folder here is a release's, and never changes. NAME.txt, run on NAME.karst or NAME.toml,
// gave NAME.answers in that release, and so it must in every later one, on every platform.
#include "core/text.hpp"
#include "game/console.hpp"
#include "support/support.hpp"
#include "world/queries.hpp"

namespace karst {
namespace {

std::string answers_of(const Path& script) {
    const TempFolder folder;
    ThreadPool jobs(2);
    const Path saved = Path(script).replace_extension(".karst");
    const std::string path = folder / "w.karst";
    if (std::filesystem::exists(saved)) {
        folder.write("w.karst", contents(saved));
    } else {
        WorldFile::create(path,
                          load_recipe(Path(script).replace_extension(".toml").string()).source);
    }
    World world(path, Access::write, jobs);
    Console console(world);
    const std::string text = contents(script);
    std::string answers;
    for (const std::string_view line : split(text, "\n")) {
        if (const auto answer = console.run(line, {script})) answers += *answer + "\n";
    }
    return answers;
}

TEST(Release, WhatEachOneStoredGivesTheSameAnswers) {
    int tried = 0;
    for (const auto& entry :
         std::filesystem::recursive_directory_iterator(KARST_SOURCE "/tests/release")) {
        if (entry.path().extension() != ".answers") continue;
        SCOPED_TRACE(entry.path().string());
        on_every_simd(
            [&] { EXPECT_EQ(answers_of(Path(entry).replace_extension(".txt")), contents(entry)); });
        ++tried;
    }
    EXPECT_GE(tried, 8);
}

TEST(Release, AWorldThatNamesItsOwnersFoldersLosesThoseAndNothingElse) {
    const TempFolder folder;
    ThreadPool jobs(1);
    const std::string path =
        folder.write("w.karst", contents(KARST_SOURCE "/tests/release/0.1-files/imports.karst"));
    ASSERT_THAT(contents(path), HasSubstr("/tmp/owner"));
    const auto hash = [&](Access access) {
        return hash_voxels(World(path, access, jobs), VoxelBox{}.grown(40));
    };
    const auto before = hash(Access::read);
    EXPECT_EQ(hash(Access::write), before);
    EXPECT_EQ(contents(path).find("/tmp/owner"), std::string::npos);
    EXPECT_EQ(hash(Access::read), before);
}

}  // namespace
}  // namespace karst
