#pragma once
#include <array>

#include "render/vulkan/resources.hpp"
#include "view/cascades.hpp"

namespace karst {

/// The depth images that shadows are drawn into: a layer for each cascade, and one for the head
/// lamp.
class ShadowMap {
public:
    ShadowMap(const Gpu& gpu, std::uint32_t side, std::uint32_t layers);

    [[nodiscard]] VkRenderPass pass() const { return pass_; }
    /// With a sampler that compares, and gives 1 where there is light.
    [[nodiscard]] VkDescriptorImageInfo binding() const {
        return {sampler_, image_.view, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL};
    }
    /// The caller ends the pass.
    void begin(VkCommandBuffer commands, std::size_t cascade) const;

private:
    std::uint32_t side_;
    GpuImage image_;
    Owned<VkSampler> sampler_;
    Owned<VkRenderPass> pass_;
    std::array<Owned<VkImageView>, shadow_layers> views_;
    std::array<Owned<VkFramebuffer>, shadow_layers> framebuffers_;
};

}  // namespace karst
