#include "render/vulkan/render_pass.hpp"

#include <array>
#include <bit>

#include "core/error.hpp"
#include "render/vulkan/depth_resolve.hpp"

namespace karst {

namespace {

VkAttachmentDescription attachment(VkFormat format, VkSampleCountFlagBits samples,
                                   VkAttachmentLoadOp load, VkAttachmentStoreOp store,
                                   VkImageLayout layout) {
    return {0,
            format,
            samples,
            load,
            store,
            VK_ATTACHMENT_LOAD_OP_DONT_CARE,
            VK_ATTACHMENT_STORE_OP_DONT_CARE,
            VK_IMAGE_LAYOUT_UNDEFINED,
            layout};
}

}  // namespace

VkSampleCountFlagBits samples_within(const Gpu& gpu, std::uint32_t most) {
    const VkPhysicalDeviceLimits& limits = gpu.properties().limits;
    std::uint32_t count = std::bit_floor(std::max(most, 1U));
    while (count > 1 &&
           (limits.framebufferColorSampleCounts & limits.framebufferDepthSampleCounts & count) == 0)
        count /= 2;
    return static_cast<VkSampleCountFlagBits>(count);
}

VkFormat depth_format_of(const Gpu& gpu) {
    // Vulkan promises one of these two.
    VkFormatProperties support{};
    vkGetPhysicalDeviceFormatProperties(gpu.physical(), VK_FORMAT_D32_SFLOAT, &support);
    return (support.optimalTilingFeatures & VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT) != 0
               ? VK_FORMAT_D32_SFLOAT
               : VK_FORMAT_X8_D24_UNORM_PACK32;
}

RenderPass::RenderPass(const Gpu& gpu, const PassOptions& options)
    : gpu_(gpu),
      options_(options),
      samples_(samples_within(gpu, options.samples)),
      depth_format_(depth_format_of(gpu)) {
    constexpr VkImageLayout color_layout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
                            depth_layout = VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL;
    const bool resolves = samples_ != VK_SAMPLE_COUNT_1_BIT;
    const std::array attachments = {
        attachment(depth_format_, samples_, VK_ATTACHMENT_LOAD_OP_CLEAR,
                   options.keeps_depth && !resolves ? VK_ATTACHMENT_STORE_OP_STORE
                                                    : VK_ATTACHMENT_STORE_OP_DONT_CARE,
                   depth_layout),
        attachment(options.format, VK_SAMPLE_COUNT_1_BIT, VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                   VK_ATTACHMENT_STORE_OP_STORE, color_layout),
        attachment(options.format, samples_, VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                   VK_ATTACHMENT_STORE_OP_DONT_CARE, color_layout)};
    const VkAttachmentReference depth{0, depth_layout}, target{1, color_layout},
        multisampled{2, color_layout};
    const VkSubpassDescription subpass{.colorAttachmentCount = 1,
                                       .pColorAttachments = resolves ? &multisampled : &target,
                                       .pResolveAttachments = resolves ? &target : nullptr,
                                       .pDepthStencilAttachment = &depth};
    // Frames in flight share the depth and multisampled images.
    constexpr VkPipelineStageFlags stages = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT |
                                            VK_PIPELINE_STAGE_EARLY_FRAGMENT_TESTS_BIT |
                                            VK_PIPELINE_STAGE_LATE_FRAGMENT_TESTS_BIT;
    constexpr VkAccessFlags writes =
        VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT | VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT;
    constexpr VkAccessFlags reads =
        VK_ACCESS_COLOR_ATTACHMENT_READ_BIT | VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_READ_BIT;
    const VkSubpassDependency after_last_frame{VK_SUBPASS_EXTERNAL, 0, stages, stages, writes,
                                               writes | reads,      0};
    const Multiview multiview(options.views);
    const VkRenderPassCreateInfo info{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                      .pNext = multiview.chain(),
                                      .attachmentCount = resolves ? 3U : 2U,
                                      .pAttachments = attachments.data(),
                                      .subpassCount = 1,
                                      .pSubpasses = &subpass,
                                      .dependencyCount = 1,
                                      .pDependencies = &after_last_frame};
    handle_ = options.keeps_depth && resolves
                  ? make_pass_with_depth_resolve(gpu, info, multiview.mask())
                  : KARST_MAKE(gpu, RenderPass, info);
}

void RenderPass::fit(VkExtent2D extent) {
    if (extent.width == extent_.width && extent.height == extent_.height) return;
    gpu_.wait_idle();
    extent_ = {};  // So that the next frame tries again, if memory runs out.
    const auto image = [&](VkFormat format, VkImageUsageFlags usage) {
        return GpuImage(gpu_, {format, extent, options_.views, 1, samples_},
                        usage | VK_IMAGE_USAGE_TRANSIENT_ATTACHMENT_BIT);
    };
    depth_ = image(depth_format_, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT);
    if (samples_ != VK_SAMPLE_COUNT_1_BIT)
        multisampled_ = image(options_.format, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT);
    extent_ = extent;
}

Owned<VkFramebuffer> RenderPass::begin(VkCommandBuffer commands, const Target& target) {
    KARST_ASSERT(options_.keeps_depth == (target.depth != VkImageView{}));
    const bool resolves = samples_ != VK_SAMPLE_COUNT_1_BIT;
    const std::array<VkImageView, 4> views = {
        options_.keeps_depth && !resolves ? target.depth : VkImageView{depth_.view}, target.view,
        multisampled_.view, target.depth};
    Owned<VkFramebuffer> framebuffer =
        KARST_MAKE(gpu_, Framebuffer,
                   {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                    .renderPass = handle_,
                    .attachmentCount = !resolves              ? 2U
                                       : options_.keeps_depth ? 4U
                                                              : 3U,
                    .pAttachments = views.data(),
                    .width = extent_.width,
                    .height = extent_.height,
                    .layers = 1});
    begin_pass(commands, handle_, framebuffer, target.drawn());
    return framebuffer;
}

void RenderPass::end(VkCommandBuffer commands, const Target& target) {
    vkCmdEndRenderPass(commands);
    const VkImageMemoryBarrier barrier{
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT,
        .oldLayout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
        .newLayout = target.final_layout,
        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .image = target.image,
        .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, VK_REMAINING_ARRAY_LAYERS}};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT,
                         VK_PIPELINE_STAGE_TRANSFER_BIT | VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT, 0,
                         0, nullptr, 0, nullptr, 1, &barrier);
}

}  // namespace karst
