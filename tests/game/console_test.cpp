#include "game/console.hpp"

#include "support/pattern.hpp"
#include "support/support.hpp"

namespace karst {
namespace {

TEST(Console, AnswersEachCommand) {
    TestWorld test("-y");
    Console console(test.world);
    const std::vector<std::pair<std::string, std::string>> talk = {
        {"get 0 -1 0", R"({"material":"stone","stain":null})"},
        {"count 1 1 1 -2 -2 -2", R"({"air":32,"stone":32})"},
        {"ray 0.5 2.5 0.5 0 -3 0 2.5", R"({"hit":[0,-1,0],"normal":[0,1,0],"distance":2.5})"},
        {"ray 0.5 2.5 0.5 0 -1 0 2.4", R"({"hit":null})"},
        {"\tSET  5 0 5\tBrick # a comment", R"({"changed":1})"},
        {"set 5 0 5 brick", R"({"changed":0})"},
        {"fill 5 0 5 6 1 6 brick", R"({"changed":7})"},
        {"sphere 0.5 -9.5 0.5 1 air", R"({"changed":7})"},
        {"undo", R"({"changed":7})"},
        {"redo", R"({"changed":7})"},
        {"redo", R"({"changed":0})"},
        {"tp 0.5 3 -2", R"({"position":[0.5,3.0,-2.0],"grounded":false})"},
        {"walk 0 0 2", R"({"position":[0.5,0.0,-2.0],"grounded":true})"},
        {"walk 0 -9 1 Sprint", R"({"position":[0.5,0.0,-9.0],"grounded":true})"},
        {"walk 0 0 0.001 jump", R"({"position":[0.5,0.0,-9.0],"grounded":true})"},
        {"walk 0 0 0.2", R"({"position":[0.5,0.0,-9.0],"grounded":true})"},
        {"where", R"({"position":[0.5,0.0,-9.0],"grounded":true})"},
        {"save", R"({"saved":false})"}};
    for (const auto& [command, answer] : talk)
        EXPECT_EQ(console.run(command, {}), answer) << command;
    EXPECT_THAT(console.run("hash 0 0 0 1 1 1", {}).value(),
                HasPattern(R"(^\{"hash":"[0-9a-f]{16}"\}$)"));
    EXPECT_FALSE(console.run("  # nothing", {}));
    EXPECT_FALSE(console.run("", {}));
}

TEST(Console, RefusesBadCommandsAndChangesNothing) {
    TestWorld test("-y");
    Console console(test.world);
    const std::vector<std::pair<std::string, std::string>> cases = {
        {"fil 0 0 0", "unknown command \"fil\"\n  fix: write \"fill\""},
        {"set 0 0 0", "too few arguments\n  fix: write set X Y Z MATERIAL"},
        {"set 0 0 0 brick please", "unexpected \"please\""},
        {"set 0 0.5 0 brick", "\"0.5\" is not a whole number"},
        {"set 0 0 0 brik", "unknown material \"brik\"\n  fix: write \"brick\""},
        {"set 1073741825 0 0 brick", "\"1073741825\" is outside the range"},
        {"sphere 0 0 0 nan brick", "\"nan\" is not a number"},
        {"sphere 0 0 0 -1 brick", "\"-1\" is outside the range"},
        {"sphere 0 0 0 1e9 brick", "this touches"},
        {"ray 0 0 0 0 0 0 5", "the direction is 0 0 0"},
        {"walk 1 0 1e9", "\"1e9\" is outside the range 0 to 3600"},
        {"walk 1 0 1 run", "unexpected \"run\""}};
    for (const auto& bad : cases)
        EXPECT_THAT(refusal([&] {
                        console.run(bad.first, {"s", 4});
                    }),
                    StartsWith("s:4: " + bad.second));
    EXPECT_EQ(test.world.undo(), 0);
}

}  // namespace
}  // namespace karst
