#include "render/vulkan/shadow_map.hpp"

namespace karst {
namespace {

constexpr VkFormat format = VK_FORMAT_D16_UNORM;

Owned<VkRenderPass> make_pass(const Gpu& gpu) {
    const VkAttachmentDescription attachment{
        .format = format,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
        .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
        .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
        .stencilStoreOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
        .finalLayout = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL};
    const VkAttachmentReference depth{0, VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL};
    const VkSubpassDescription subpass{.pDepthStencilAttachment = &depth};
    constexpr VkPipelineStageFlags tests =
        VK_PIPELINE_STAGE_EARLY_FRAGMENT_TESTS_BIT | VK_PIPELINE_STAGE_LATE_FRAGMENT_TESTS_BIT;
    constexpr VkAccessFlags writes = VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT;
    // The frame before may still be reading the layer.
    const std::array<VkSubpassDependency, 2> dependencies = {
        {{VK_SUBPASS_EXTERNAL, 0, tests | VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT, tests, writes,
          writes | VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_READ_BIT, 0},
         {0, VK_SUBPASS_EXTERNAL, tests, VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT, writes,
          VK_ACCESS_SHADER_READ_BIT, 0}}};
    return KARST_MAKE(gpu, RenderPass,
                      {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                       .attachmentCount = 1,
                       .pAttachments = &attachment,
                       .subpassCount = 1,
                       .pSubpasses = &subpass,
                       .dependencyCount = dependencies.size(),
                       .pDependencies = dependencies.data()});
}

}  // namespace

ShadowMap::ShadowMap(const Gpu& gpu, std::uint32_t side, std::uint32_t layers)
    : side_(side),
      image_(gpu, {format, {side, side}, layers},
             VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT),
      sampler_(KARST_MAKE(gpu, Sampler,
                          {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                           .magFilter = VK_FILTER_LINEAR,
                           .minFilter = VK_FILTER_LINEAR,
                           .addressModeU = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                           .addressModeV = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                           .compareEnable = VK_TRUE,
                           .compareOp = VK_COMPARE_OP_GREATER_OR_EQUAL})),
      pass_(make_pass(gpu)) {
    for (std::uint32_t layer = 0; layer < layers; ++layer) {
        views_[layer] =
            KARST_MAKE(gpu, ImageView,
                       {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                        .image = image_.handle,
                        .viewType = VK_IMAGE_VIEW_TYPE_2D,
                        .format = format,
                        .subresourceRange = {VK_IMAGE_ASPECT_DEPTH_BIT, 0, 1, layer, 1}});
        framebuffers_[layer] = KARST_MAKE(gpu, Framebuffer,
                                          {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                           .renderPass = pass_,
                                           .attachmentCount = 1,
                                           .pAttachments = views_[layer].address(),
                                           .width = side,
                                           .height = side,
                                           .layers = 1});
    }
    // Every layer must be fit to be sampled, even one that is never drawn.
    gpu.run_now([&](VkCommandBuffer commands) {
        for (std::size_t layer = 0; layer < layers; ++layer) {
            begin(commands, layer);
            vkCmdEndRenderPass(commands);
        }
    });
}

void ShadowMap::begin(VkCommandBuffer commands, std::size_t cascade) const {
    begin_pass(commands, pass_, framebuffers_[cascade], {side_, side_});
}

}  // namespace karst
