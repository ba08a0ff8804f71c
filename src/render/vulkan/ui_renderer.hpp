#pragma once
#include "render/vulkan/descriptors.hpp"
#include "render/vulkan/render_pass.hpp"
#include "view/frame.hpp"

namespace karst {

/// Draws Dear ImGui's output over the scene, from one texture that holds fonts and icons.
class UiRenderer {
public:
    UiRenderer(const Gpu& gpu, const PipelineTarget& pass, const Image& atlas);

    /// The frame must have panels. Returns how many draw calls it made.
    int draw(VkCommandBuffer commands, FrameMemory& memory, const Frame& frame) const;

private:
    SampledTexture atlas_;
    DescriptorLayout set_layout_;
    DescriptorSet set_;
    Owned<VkPipelineLayout> layout_;
    Owned<VkPipeline> pipeline_;
};

}  // namespace karst
