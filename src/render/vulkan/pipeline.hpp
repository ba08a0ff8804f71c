#pragma once
#include "render/pipelines.hpp"
#include "render/vulkan/gpu.hpp"

namespace karst {

struct PipelineOptions {
    Shading shading;
    VkPipelineLayout layout{};
    VkVertexInputBindingDescription binding{};
    std::vector<VkVertexInputAttributeDescription> attributes;
    VkRenderPass depth_pass{};  ///< If set, it is for this pass instead, and writes depth alone.
    bool fades = false;         ///< Whether to use that variant of the shaders.
    VkPipelineCreateFlags flags = 0;
};

/// A render pass, as the pipelines that draw in it must know it.
struct PipelineTarget {
    [[nodiscard]] Owned<VkPipeline> make(const PipelineOptions& options) const;

    const Gpu& gpu;
    VkRenderPass pass;
    VkSampleCountFlagBits samples = VK_SAMPLE_COUNT_1_BIT;
    bool is_standalone = false;  ///< Whether to use that variant of the shaders.
};

[[nodiscard]] Owned<VkPipelineLayout> make_pipeline_layout(
    const Gpu& gpu, const std::vector<VkDescriptorSetLayout>& sets,
    std::uint32_t vertex_push_bytes = 0);

}  // namespace karst
