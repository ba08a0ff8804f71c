// The shaders' sources, and the curve of light that they share with the rest.
#include <nlohmann/json.hpp>
#include <regex>

#include "core/text.hpp"
#include "light/curves.hpp"
#include "support/basics.hpp"
#include "support/process.hpp"

namespace karst {
namespace {

TEST(Shaders, NoneButTheGuardedOnesCallsWhatVulkanLeavesUndefinedOutOfRange) {
    const std::regex bare(R"(\b(pow|sin|cos|tan|asin|acos)\((?!clamp\(dot))");
    int read = 0;
    for (const auto& entry :
         std::filesystem::recursive_directory_iterator(KARST_SOURCE "/src/render/shaders")) {
        if (entry.is_directory()) continue;
        EXPECT_EQ(std::regex_search(contents(entry), bare), entry.path().filename() == "maths.glsl")
            << entry.path();
        ++read;
    }
    EXPECT_GT(read, 10);
}

TEST(Shaders, NoSmoothstepHasItsEdgesTheWrongWayRound) {
    const std::regex edges(R"(smoothstep\((-?[\d.]+|[a-z_]+), (-?[\d.]+),)");
    int read = 0;
    for (const auto& entry :
         std::filesystem::recursive_directory_iterator(KARST_SOURCE "/src/render/shaders")) {
        const std::string text = entry.is_directory() ? "" : contents(entry);
        for (std::sregex_iterator call(text.begin(), text.end(), edges), end; call != end;
             ++call, ++read) {
            // A name counts as 0.
            EXPECT_LT(std::strtod(call->str(1).c_str(), nullptr), std::stod(call->str(2)))
                << entry.path() << call->str();
        }
    }
    EXPECT_GT(read, 50);
}

// WebGL 2 has neither storage buffers nor a base vertex, and only these two files know that.
TEST(Shaders, ReadMeshesAndInstancesOnlyThroughAccessors) {
    const std::regex storage(R"(\bbuffer \w+ ?\{)"), base(R"(gl_(InstanceIndex|Base))"),
        pulls("page_vertex|include .instance.glsl");
    std::set<std::string> readers;
    for (const auto& entry :
         std::filesystem::recursive_directory_iterator(KARST_SOURCE "/src/render/shaders")) {
        if (entry.is_directory()) continue;
        const std::string text = contents(entry);
        if (std::regex_search(text, storage) || std::regex_search(text, base) ||
            (text.find("vertex_index") != std::string::npos && std::regex_search(text, pulls)))
            readers.insert(entry.path().filename().string());
    }
    EXPECT_THAT(readers, testing::ElementsAre("bindings.glsl", "instance.glsl"));
}

// A Quest 2 has time for about so many in each pixel.
TEST(Shaders, TheStandaloneOnesAreShortByARealCompilersCount) {
    KARST_NEEDS_POSIX("compiler for Radeon GPUs");
    const Outcome counted = Process({{KARST_BUILD "/bin/karst_shader_lengths"},
                                     {"RADV_FORCE_FAMILY=navi21", "RADV_DEBUG=nocache"}})
                                .finish();
    if (counted.err.find("counts no instructions") != std::string::npos)
        GTEST_SKIP() << "Mesa's driver for Radeon GPUs is missing";
    std::map<std::string, int> lengths;
    for (const std::string_view line : split(counted.out, "\n")) {
        const auto row = nlohmann::json::parse(line);
        if (row["quality"] == "standalone") lengths[row["name"]] = row["instructions"];
    }
    EXPECT_LE(lengths.extract("liquid").mapped() + lengths.at("liquid_tint"), 500);
    for (const auto& [name, length] : lengths)
        EXPECT_TRUE(length > 20 && length <= 350) << name << " has " << length;
}

TEST(Curves, AreAsTheManualSays) {
    const auto lamp = [](float level) { return curves::lamplight(glm::vec3(level)).r; };
    EXPECT_NEAR(lamp(28) / lamp(25), 2, 0.02);
    const glm::vec3 orange = curves::lamplight({28, 24, 0});
    EXPECT_NEAR(orange.g / orange.r, 0.5, 0.01);
    EXPECT_NEAR(curves::skylight(31) / curves::skylight(27), 2, 0.02);
    EXPECT_NEAR(curves::skylight(31), 1, 1e-6);
    EXPECT_EQ(orange.b + lamp(0) + curves::skylight(0), 0);
}

}  // namespace
}  // namespace karst
