#include "render/vulkan/pipeline.hpp"

#include "core/embedded.hpp"
#include "core/error.hpp"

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

}  // namespace

Owned<VkPipeline> PipelineTarget::make(const PipelineOptions& options) const {
    using enum FixedState::Blend;
    const Shading& shading = options.shading;
    const FixedState state(shading.style);
    const std::string variant = std::string(options.fades ? "fading_" : "") +
                                (is_standalone && shading.has_standalone ? "standalone_" : "");
    const Owned<VkShaderModule> vertex = load_shader(
                                    gpu, variant + std::string(shading.vertex) + ".vert"),
                                fragment = load_shader(
                                    gpu, variant + std::string(shading.fragment) + ".frag");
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
        .rasterizationSamples = is_depth_only ? VK_SAMPLE_COUNT_1_BIT : samples};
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
        .renderPass = is_depth_only ? options.depth_pass : pass};
    VkPipeline pipeline{};
    check(vkCreateGraphicsPipelines(gpu.device(), VK_NULL_HANDLE, 1, &info, nullptr, &pipeline),
          "vkCreateGraphicsPipelines");
    return gpu.own(pipeline, vkDestroyPipeline);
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
