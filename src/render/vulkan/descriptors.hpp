#pragma once
#include <variant>

#include "render/vulkan/resources.hpp"

namespace karst {

/// A set of descriptors that never changes, with a pool of its own.
struct DescriptorSet {
    Owned<VkDescriptorPool> pool;
    VkDescriptorSet handle{};
};

/// The bindings of a set, from 0, each seen by both shader stages.
class DescriptorLayout {
public:
    using Binding = std::variant<VkBuffer, VkDescriptorImageInfo, VkBufferView>;

    DescriptorLayout(const Gpu& gpu, std::vector<VkDescriptorType> types);

    [[nodiscard]] VkDescriptorSetLayout handle() const { return handle_; }
    [[nodiscard]] DescriptorSet make_set(const std::vector<Binding>& bindings) const;

private:
    const Gpu& gpu_;
    std::vector<VkDescriptorType> types_;
    Owned<VkDescriptorSetLayout> handle_;
};

/// A texture with a filtering, repeating sampler.
struct SampledTexture {
    SampledTexture(const Gpu& gpu, const std::vector<std::vector<Image>>& levels,
                   VkFormat format = VK_FORMAT_R8G8B8A8_SRGB);

    [[nodiscard]] VkDescriptorImageInfo binding() const {
        return {sampler, image.view, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL};
    }

    /// Its texels stay square up close.
    [[nodiscard]] VkDescriptorImageInfo crisp_binding() const {
        return {crisp_sampler, image.view, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL};
    }

    GpuImage image;
    Owned<VkSampler> sampler, crisp_sampler;
};

}  // namespace karst
