#include "render/vulkan/depth_of_field.hpp"

namespace karst {

DepthOfField::DepthOfField(const Gpu& gpu, const PassOptions& options)
    : gpu_(gpu),
      pass_(gpu, {options.format, options.views, 1}),
      set_layout_(gpu, {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER}),
      layout_(make_pipeline_layout(gpu, {set_layout_.handle()})),
      pipeline_(pass_.make_pipeline({.shading = depth_of_field_shading, .layout = layout_})),
      sampler_(KARST_MAKE(gpu, Sampler,
                          {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                           .magFilter = VK_FILTER_LINEAR,
                           .minFilter = VK_FILTER_LINEAR,
                           .addressModeU = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                           .addressModeV = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE})) {}

Target DepthOfField::scene_target(VkExtent2D extent) {
    constexpr VkImageLayout readable = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;
    if (extent.width != extent_.width || extent.height != extent_.height) {
        gpu_.wait_idle();
        extent_ = extent;
        scene_ = GpuImage(gpu_, {pass_.options().format, extent, pass_.options().views},
                          VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT);
        set_ = set_layout_.make_set({VkDescriptorImageInfo{sampler_, scene_.view, readable}});
    }
    return {scene_.handle, scene_.view, extent, readable};
}

void DepthOfField::draw(VkCommandBuffer commands) const {
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline_);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout_, 0, 1, &set_.handle,
                            0, nullptr);
    vkCmdDraw(commands, 6, 1, 0, 0);
}

}  // namespace karst
