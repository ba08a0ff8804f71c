// Each folder here is a release's, and never changes. NAME.txt, run on NAME.karst or NAME.toml,
// gave NAME.answers in that release, and so it must in every later one, on every platform.
#include "core/text.hpp"
#include "game/console.hpp"
#include "support/support.hpp"

namespace karst {
namespace {

std::string answers_of(const Path& script) {
    const TempFolder folder;
    JobPool jobs(2);
    const Path saved = Path(script).replace_extension(".karst");
    const auto world =
        std::filesystem::exists(saved)
            ? std::make_unique<World>(folder.write("w.karst", contents(saved)), Access::write, jobs)
            : std::make_unique<World>(load_recipe(Path(script).replace_extension(".toml").string()),
                                      jobs);
    Console console(*world);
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
    EXPECT_GE(tried, 3);
}

}  // namespace
}  // namespace karst
