#include "render/vulkan/descriptors.hpp"

namespace karst {

DescriptorLayout::DescriptorLayout(const Gpu& gpu, std::vector<VkDescriptorType> types)
    : gpu_(gpu), types_(std::move(types)) {
    std::vector<VkDescriptorSetLayoutBinding> bindings;
    for (std::uint32_t i = 0; i < types_.size(); ++i) {
        bindings.push_back(
            {i, types_[i], 1, VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT, nullptr});
    }
    handle_ = KARST_MAKE(gpu, DescriptorSetLayout,
                         {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                          .bindingCount = static_cast<std::uint32_t>(bindings.size()),
                          .pBindings = bindings.data()});
}

DescriptorSet DescriptorLayout::make_set(const std::vector<Binding>& bindings) const {
    std::vector<VkDescriptorPoolSize> sizes;
    for (const VkDescriptorType type : types_) sizes.push_back({type, 1});
    DescriptorSet set{KARST_MAKE(gpu_, DescriptorPool,
                                 {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                  .maxSets = 1,
                                  .poolSizeCount = static_cast<std::uint32_t>(sizes.size()),
                                  .pPoolSizes = sizes.data()})};
    const VkDescriptorSetAllocateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                           .descriptorPool = set.pool,
                                           .descriptorSetCount = 1,
                                           .pSetLayouts = handle_.address()};
    check(vkAllocateDescriptorSets(gpu_.device(), &info, &set.handle), "vkAllocateDescriptorSets");
    for (std::uint32_t i = 0; i < types_.size(); ++i) {
        const VkBuffer* buffer = std::get_if<VkBuffer>(&bindings[i]);
        const VkDescriptorBufferInfo range{buffer != nullptr ? *buffer : VK_NULL_HANDLE, 0,
                                           VK_WHOLE_SIZE};
        const VkWriteDescriptorSet write{
            .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
            .dstSet = set.handle,
            .dstBinding = i,
            .descriptorCount = 1,
            .descriptorType = types_[i],
            .pImageInfo = std::get_if<VkDescriptorImageInfo>(&bindings[i]),
            .pBufferInfo = &range,
            .pTexelBufferView = std::get_if<VkBufferView>(&bindings[i])};
        vkUpdateDescriptorSets(gpu_.device(), 1, &write, 0, nullptr);
    }
    return set;
}

SampledTexture::SampledTexture(const Gpu& gpu, const std::vector<std::vector<Image>>& levels,
                               VkFormat format)
    : image(upload_texture(gpu, levels, format)),
      sampler(KARST_MAKE(
          gpu, Sampler,
          {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
           .magFilter = VK_FILTER_LINEAR,
           .minFilter = VK_FILTER_LINEAR,
           .mipmapMode = VK_SAMPLER_MIPMAP_MODE_LINEAR,
           .anisotropyEnable =
               format == VK_FORMAT_R8G8B8A8_SRGB ? gpu.features().samplerAnisotropy : VK_FALSE,
           .maxAnisotropy = std::min(8.F, gpu.properties().limits.maxSamplerAnisotropy),
           .maxLod = VK_LOD_CLAMP_NONE})),
      crisp_sampler(KARST_MAKE(gpu, Sampler,
                               {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                .minFilter = VK_FILTER_LINEAR,
                                .mipmapMode = VK_SAMPLER_MIPMAP_MODE_LINEAR,
                                .maxLod = VK_LOD_CLAMP_NONE})) {}

}  // namespace karst
