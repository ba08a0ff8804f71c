#pragma once
#include "render/post_process.hpp"
#include "render/vulkan/descriptors.hpp"
#include "render/vulkan/render_pass.hpp"

namespace karst {

/// The HDR target that the desktop quality draws its scene into, and the images of its post
/// processing. Frames in flight share them.
class HdrFrame {
public:
    /// `frame_layout` is set 0 of the filters. The tone map draws in `last`.
    HdrFrame(const Gpu& gpu, const PassOptions& options, VkDescriptorSetLayout frame_layout,
             const PipelineTarget& last);

    [[nodiscard]] PipelineTarget scene_pipelines() const { return {gpu_, first_pass_, samples_}; }
    [[nodiscard]] PipelineTarget filter_pipelines() const { return {gpu_, filter_pass_}; }
    [[nodiscard]] VkPipelineLayout filter_layout() const { return layout_; }
    /// It has no images before this. Returns whether the size is new. If so it has waited for the
    /// GPU, and `opaque` has changed.
    bool fit(const Target& target);
    [[nodiscard]] VkDescriptorImageInfo opaque() const { return binding(post_image::opaque); }

    /// Starts to draw the scene, afresh or where it was left.
    void begin(VkCommandBuffer commands, bool is_fresh) const;
    /// Ends that, and leaves the picture so far in one of the first two images.
    void resolve(VkCommandBuffer commands, std::size_t image) const;
    /// Draws one of the others, in a render pass of its own.
    void filter(VkCommandBuffer commands, VkDescriptorSet frame_set, std::size_t image) const;
    /// Within the last pass.
    void tone_map(VkCommandBuffer commands, VkDescriptorSet frame_set) const {
        draw(commands, tone_map_, frame_set, tone_map_inputs_);
    }

private:
    struct PostImage {
        GpuImage image;
        Owned<VkFramebuffer> framebuffer;  ///< These two are of those that a filter draws.
        DescriptorSet inputs;
    };

    [[nodiscard]] VkDescriptorImageInfo binding(std::size_t image) const {
        return {sampler_, images_[image].image.view, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL};
    }
    void make_images(glm::uvec2 size);
    void draw(VkCommandBuffer commands, VkPipeline pipeline, VkDescriptorSet frame_set,
              const DescriptorSet& inputs) const;

    const Gpu& gpu_;
    std::uint32_t views_;
    VkSampleCountFlagBits samples_;
    Owned<VkRenderPass> first_pass_, second_pass_, filter_pass_;
    DescriptorLayout input_layout_;
    Owned<VkPipelineLayout> layout_;
    std::array<Owned<VkPipeline>, filter_shadings.size()> filters_;
    Owned<VkPipeline> tone_map_;
    Owned<VkSampler> sampler_;

    glm::uvec2 size_{}, drawn_{};  ///< Pixels.
    GpuImage color_, depth_;
    Owned<VkFramebuffer> framebuffer_;
    std::array<PostImage, post_image::count> images_;
    DescriptorSet tone_map_inputs_;
};

}  // namespace karst
