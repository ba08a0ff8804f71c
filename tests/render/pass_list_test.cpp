#include "support/gpu_test.hpp"
#include "support/studio.hpp"

namespace karst {
namespace {

using PassList = GpuTest;

TEST_F(PassList, DrawsAnAddedPassInItsTurn) {
    TestWorld test(recipe_from(plain_world("-y")));
    Studio studio(*gpu, test.world);
    const auto green_top = [&](const Frame&, const FramePlan&) {
        const VkClearAttachment green{VK_IMAGE_ASPECT_COLOR_BIT, 0, {.color = {{0, 1, 0, 1}}}};
        const VkClearRect top{{{0, 0}, {extent.width, extent.height / 2}}, 0, 1};
        vkCmdClearAttachments(studio.renderer.commands(), 1, &green, 1, &top);
        return 1;
    };
    const auto hues = [&] {
        const Image picture = studio.view({0, 5, 0}, {0, -89});
        return std::string{hue(picture.pixels.front()), hue(picture.pixels.back())};
    };
    std::vector<FramePass>& passes = studio.renderer.passes();
    EXPECT_EQ(hues(), "rr");
    passes.push_back({"green", FramePass::Stage::scene, green_top});
    EXPECT_EQ(hues(), "gr");
    std::ranges::rotate(passes, passes.end() - 1);
    EXPECT_EQ(hues(), "rr");  // The terrain now covers it.
}

}  // namespace
}  // namespace karst
