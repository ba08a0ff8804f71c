#pragma once
#include "render/vulkan/descriptors.hpp"
#include "render/vulkan/render_pass.hpp"

namespace karst {

/// Depth of field. The scene is drawn into an image of this one's, with each pixel's blur in its
/// alpha, and a second pass gathers from there into the real target.
class DepthOfField {
public:
    DepthOfField(const Gpu& gpu, const PassOptions& options);

    [[nodiscard]] RenderPass& pass() { return pass_; }
    /// For the scene. A new size waits for the GPU to go idle.
    [[nodiscard]] Target scene_target(VkExtent2D extent);
    /// Within `pass()`.
    void draw(VkCommandBuffer commands) const;

private:
    const Gpu& gpu_;
    RenderPass pass_;
    DescriptorLayout set_layout_;
    Owned<VkPipelineLayout> layout_;
    Owned<VkPipeline> pipeline_;
    Owned<VkSampler> sampler_;
    VkExtent2D extent_{};
    GpuImage scene_;
    DescriptorSet set_;
};

}  // namespace karst
