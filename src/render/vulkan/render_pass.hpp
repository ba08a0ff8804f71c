// The render pass that writes the target. At standalone quality it is the only one.
#pragma once
#include <optional>

#include "render/vulkan/pipeline.hpp"
#include "render/vulkan/resources.hpp"

namespace karst {

/// What makes a render pass of one subpass draw into so many layers at once.
class Multiview {
public:
    explicit Multiview(std::uint32_t views) : mask_(views > 1 ? (1U << views) - 1 : 0) {}
    Multiview(const Multiview&) = delete;
    Multiview& operator=(const Multiview&) = delete;

    /// 0 and null for one view.
    [[nodiscard]] std::uint32_t mask() const { return mask_; }
    [[nodiscard]] const void* chain() const { return mask_ != 0 ? &info_ : nullptr; }

private:
    std::uint32_t mask_;
    VkRenderPassMultiviewCreateInfo info_{
        .sType = VK_STRUCTURE_TYPE_RENDER_PASS_MULTIVIEW_CREATE_INFO,
        .subpassCount = 1,
        .pViewMasks = &mask_,
        .correlationMaskCount = 1,
        .pCorrelationMasks = &mask_};
};

struct PassOptions {
    VkFormat format = VK_FORMAT_R8G8B8A8_SRGB;  ///< Of every target.
    std::uint32_t views = 1;                    ///< 1, or 2 for stereo: a layer of the target each.
    std::uint32_t samples = 4;                  ///< The device may allow fewer.
    std::uint32_t shadow_side = 2048;           ///< Texels.
    bool keeps_depth = false;  ///< Every target then has a depth image. The GPU must resolve depth.
    bool is_standalone = false;  ///< Whether to use that variant of the shaders, with no HDR.
};

/// An image to draw into, with a layer for each view.
struct Target {
    VkImage image{};
    VkImageView view{};
    VkExtent2D extent{};
    VkImageLayout final_layout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL;
    VkSemaphore wait{};              ///< Optional: signalled once the image may be written.
    VkSemaphore signal{};            ///< Optional: to signal once it is drawn.
    VkImageView depth{};             ///< Of 32-bit floats, for a pass that keeps it.
    std::optional<VkExtent2D> area;  ///< If set, only this much from the top left is drawn.

    [[nodiscard]] VkExtent2D drawn() const { return area.value_or(extent); }
};

/// The most that the device has, for colour and depth alike.
[[nodiscard]] VkSampleCountFlagBits samples_within(const Gpu& gpu, std::uint32_t most);
[[nodiscard]] VkFormat depth_format_of(const Gpu& gpu);

class RenderPass {
public:
    RenderPass(const Gpu& gpu, const PassOptions& options);

    [[nodiscard]] const PassOptions& options() const { return options_; }
    [[nodiscard]] PipelineTarget pipelines() const {
        return {gpu_, handle_, samples_, options_.is_standalone};
    }

    /// Before any commands are recorded, as it may throw. A new size waits for the GPU to go idle.
    void fit(VkExtent2D extent);
    /// Returns the framebuffer, to keep until the frame is done.
    [[nodiscard]] Owned<VkFramebuffer> begin(VkCommandBuffer commands, const Target& target);
    static void end(VkCommandBuffer commands, const Target& target);

private:
    const Gpu& gpu_;
    PassOptions options_;
    VkSampleCountFlagBits samples_;
    VkFormat depth_format_;
    Owned<VkRenderPass> handle_;
    VkExtent2D extent_{};
    GpuImage depth_, multisampled_;
};

}  // namespace karst
