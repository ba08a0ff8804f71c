#include "render/vulkan/render_pass.hpp"

#include <array>

#include "core/embedded.hpp"
#include "core/error.hpp"
#include "render/vulkan/depth_resolve.hpp"

namespace karst {

std::span<const EmbeddedFile> embedded_shaders();

namespace {

Owned<VkShaderModule> load_shader(const Gpu& gpu, const std::string& name) {
    const auto shaders = embedded_shaders();
    const auto found = std::ranges::find(shaders, name, &EmbeddedFile::name);
    KARST_ASSERT(found != shaders.end());
    return KARST_MAKE(gpu, ShaderModule,
                      {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                       .codeSize = found->bytes.size(),
                       .pCode = reinterpret_cast<const std::uint32_t*>(found->bytes.data())});
}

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

RenderPass::RenderPass(const Gpu& gpu, const PassOptions& options) : gpu_(gpu), options_(options) {
    const VkPhysicalDeviceLimits& limits = gpu.properties().limits;
    for (std::uint32_t count = 2; count <= options.samples; count *= 2) {
        if ((limits.framebufferColorSampleCounts & limits.framebufferDepthSampleCounts & count) !=
            0)
            samples_ = static_cast<VkSampleCountFlagBits>(count);
    }
    // Vulkan promises one of these two.
    VkFormatProperties depth_support{};
    vkGetPhysicalDeviceFormatProperties(gpu.physical(), depth_format_, &depth_support);
    if ((depth_support.optimalTilingFeatures & VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT) == 0)
        depth_format_ = VK_FORMAT_X8_D24_UNORM_PACK32;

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
    // Frames in flight share the depth and multisampled images, and the one that depth of field
    // reads.
    constexpr VkPipelineStageFlags stages = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT |
                                            VK_PIPELINE_STAGE_EARLY_FRAGMENT_TESTS_BIT |
                                            VK_PIPELINE_STAGE_LATE_FRAGMENT_TESTS_BIT;
    constexpr VkAccessFlags writes =
        VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT | VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT;
    constexpr VkAccessFlags reads =
        VK_ACCESS_COLOR_ATTACHMENT_READ_BIT | VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_READ_BIT;
    const VkSubpassDependency after_last_frame{
        VK_SUBPASS_EXTERNAL, 0, stages | VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT, stages, writes,
        writes | reads,      0};
    const std::uint32_t view_mask = (1U << options.views) - 1;
    const VkRenderPassMultiviewCreateInfo multiview{
        .sType = VK_STRUCTURE_TYPE_RENDER_PASS_MULTIVIEW_CREATE_INFO,
        .subpassCount = 1,
        .pViewMasks = &view_mask,
        .correlationMaskCount = 1,
        .pCorrelationMasks = &view_mask};
    const VkRenderPassCreateInfo info{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                      .pNext = options.views > 1 ? &multiview : nullptr,
                                      .attachmentCount = resolves ? 3U : 2U,
                                      .pAttachments = attachments.data(),
                                      .subpassCount = 1,
                                      .pSubpasses = &subpass,
                                      .dependencyCount = 1,
                                      .pDependencies = &after_last_frame};
    handle_ = options.keeps_depth && resolves
                  ? make_pass_with_depth_resolve(gpu, info, options.views > 1 ? view_mask : 0)
                  : KARST_MAKE(gpu, RenderPass, info);
}

Owned<VkPipeline> RenderPass::make_pipeline(const PipelineOptions& options) const {
    using enum FixedState::Blend;
    const Shading& shading = options.shading;
    const FixedState state(shading.style);
    const std::string variant =
        std::string(options.fades ? "fading_" : "") +
        (options_.is_standalone && shading.has_standalone ? "standalone_" : "");
    const Owned<VkShaderModule> vertex = load_shader(
                                    gpu_, variant + std::string(shading.vertex) + ".vert"),
                                fragment = load_shader(
                                    gpu_, variant + std::string(shading.fragment) + ".frag");
    const bool is_depth_only = options.depth_pass != VK_NULL_HANDLE,
               has_fragment = shading.fragment != "depth";
    const auto stage = [](VkShaderStageFlagBits which, VkShaderModule code) {
        return VkPipelineShaderStageCreateInfo{
            .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
            .stage = which,
            .module = code,
            .pName = "main"};
    };
    const std::array stages = {stage(VK_SHADER_STAGE_VERTEX_BIT, vertex),
                               stage(VK_SHADER_STAGE_FRAGMENT_BIT, fragment)};
    const VkPipelineVertexInputStateCreateInfo input{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
        .vertexBindingDescriptionCount = options.attributes.empty() ? 0U : 1U,
        .pVertexBindingDescriptions = &options.binding,
        .vertexAttributeDescriptionCount = static_cast<std::uint32_t>(options.attributes.size()),
        .pVertexAttributeDescriptions = options.attributes.data()};
    const VkPipelineInputAssemblyStateCreateInfo assembly{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    const VkPipelineViewportStateCreateInfo viewport{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
        .viewportCount = 1,
        .scissorCount = 1};
    const VkPipelineRasterizationStateCreateInfo raster{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
        .cullMode = state.culls ? VK_CULL_MODE_BACK_BIT : VK_CULL_MODE_NONE,
        .frontFace = VK_FRONT_FACE_COUNTER_CLOCKWISE,
        .lineWidth = 1};
    const VkPipelineMultisampleStateCreateInfo multisample{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = is_depth_only ? VK_SAMPLE_COUNT_1_BIT : samples_};
    // Depth is reversed: 1 at the near plane and 0 at infinity.
    const VkPipelineDepthStencilStateCreateInfo depth{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
        .depthTestEnable = state.tests_depth || state.writes_depth,
        .depthWriteEnable = state.writes_depth,
        .depthCompareOp =
            state.tests_depth ? VK_COMPARE_OP_GREATER_OR_EQUAL : VK_COMPARE_OP_ALWAYS};
    const VkPipelineColorBlendAttachmentState blending{
        state.blend != none,
        state.blend == multiply ? VK_BLEND_FACTOR_DST_COLOR
        : state.blend == add    ? VK_BLEND_FACTOR_ONE
                                : VK_BLEND_FACTOR_SRC_ALPHA,
        state.blend == multiply ? VK_BLEND_FACTOR_ZERO
        : state.blend == add    ? VK_BLEND_FACTOR_ONE
                                : VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
        VK_BLEND_OP_ADD,
        VK_BLEND_FACTOR_ZERO,
        VK_BLEND_FACTOR_ONE,
        VK_BLEND_OP_ADD,
        0xf};
    const VkPipelineColorBlendStateCreateInfo blend{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = is_depth_only ? 0U : 1U,
        .pAttachments = &blending};
    const std::array states = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
    const VkPipelineDynamicStateCreateInfo dynamic{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
        .dynamicStateCount = states.size(),
        .pDynamicStates = states.data()};
    const VkGraphicsPipelineCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .flags = options.flags,
        .stageCount = has_fragment ? 2U : 1U,
        .pStages = stages.data(),
        .pVertexInputState = &input,
        .pInputAssemblyState = &assembly,
        .pViewportState = &viewport,
        .pRasterizationState = &raster,
        .pMultisampleState = &multisample,
        .pDepthStencilState = &depth,
        .pColorBlendState = &blend,
        .pDynamicState = &dynamic,
        .layout = options.layout,
        .renderPass = is_depth_only ? options.depth_pass : VkRenderPass{handle_}};
    VkPipeline pipeline{};
    check(vkCreateGraphicsPipelines(gpu_.device(), VK_NULL_HANDLE, 1, &info, nullptr, &pipeline),
          "vkCreateGraphicsPipelines");
    return gpu_.own(pipeline, vkDestroyPipeline);
}

Owned<VkFramebuffer> RenderPass::begin(VkCommandBuffer commands, const Target& target) {
    KARST_ASSERT(options_.keeps_depth == (target.depth != VkImageView{}));
    const bool resolves = samples_ != VK_SAMPLE_COUNT_1_BIT;
    if (target.extent.width != extent_.width || target.extent.height != extent_.height) {
        gpu_.wait_idle();
        extent_ = target.extent;
        const auto image = [&](VkFormat format, VkImageUsageFlags usage) {
            return GpuImage(gpu_, {format, extent_, options_.views, 1, samples_},
                            usage | VK_IMAGE_USAGE_TRANSIENT_ATTACHMENT_BIT);
        };
        depth_ = image(depth_format_, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT);
        if (resolves) multisampled_ = image(options_.format, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT);
    }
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

Owned<VkPipelineLayout> make_pipeline_layout(const Gpu& gpu,
                                             const std::vector<VkDescriptorSetLayout>& sets,
                                             std::uint32_t vertex_push_bytes) {
    const VkPushConstantRange push{VK_SHADER_STAGE_VERTEX_BIT, 0, vertex_push_bytes};
    return KARST_MAKE(gpu, PipelineLayout,
                      {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                       .setLayoutCount = static_cast<std::uint32_t>(sets.size()),
                       .pSetLayouts = sets.data(),
                       .pushConstantRangeCount = vertex_push_bytes > 0 ? 1U : 0U,
                       .pPushConstantRanges = &push});
}

}  // namespace karst
