#include <fmt/core.h>

#include "support/process.hpp"
#include "support/support.hpp"

namespace karst {
namespace {

TEST(Seeds, KeepsThoseThatMeetTheConditionAndDrawsEachOnTheSheet) {
    const TempFolder folder;
    const std::string text = stone_where("ground - y") +
                             "\n[fields]\nground = '40 * perlin(x / 300 + 0.5, z / 300 + 0.5)'",
                      recipe = folder.write("r.toml", text);
    std::string wanted;
    for (int seed = 5; seed < 17; ++seed) {
        const TestWorld test(read_recipe("r", text, {}, seed));
        if (test.world.at({0, 0, 0}) != Material::air)
            wanted += fmt::format("{{\"seed\":{}}}\n", seed);
    }
    const auto run = [&](const char* condition) {
        return karst_program({"seeds", recipe, "--seed", "5", "--count", "12", "-o",
                              folder / "s.png", "--where", condition});
    };
    EXPECT_EQ(run("ground > 0.5 and share(x > 512) == 0.25 and highest(ground) > 9 and "
                  "lowest(ground) < 0")
                  .out,
              wanted);
    const auto kept = static_cast<int>(std::ranges::count(wanted, '\n'));
    ASSERT_THAT(kept, AllOf(testing::Gt(1), testing::Lt(11)));
    EXPECT_THAT(karst_program({"info", folder / "s.png", "--json"}).out,
                HasSubstr(std::to_string(3 + 131 * static_cast<int>(std::ceil(std::sqrt(kept))))));
    EXPECT_THAT(run("ground > 99").err, HasSubstr("none of the 12 seeds meets it"));
    EXPECT_THAT(run("grund > 0").err, HasSubstr("write \"ground\""));
}

TEST(Seeds, OneThatBreaksTheRecipeIsNamedAndLeftOut) {
    const TempFolder folder;
    const std::string recipe = folder.write(
        "r.toml", stone_where("-y") + "\n[atmosphere]\nclouds = 'if(random() < 0.2, 9, 0)'");
    const Outcome outcome = karst_program({"seeds", recipe, "-o", folder / "s.png"});
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.err, testing::ContainsRegex("seed [0-9]+ is left out: \"clouds\" must be"));
    EXPECT_GT(std::ranges::count(outcome.out, '\n'), 10);
}

}  // namespace
}  // namespace karst
