#pragma once
#include "render/descriptors.hpp"
#include "render/render_pass.hpp"
#include "view/frame_planner.hpp"

namespace karst {

/// Keeps the chunks' meshes on the GPU, and draws each part of each page with one call, or glass
/// and liquid with two.
class TerrainRenderer {
public:
    enum class Stage : std::uint8_t { shadows, solid, blended };

    TerrainRenderer(const Gpu& gpu, const RenderPass& pass, VkRenderPass shadow_pass,
                    VkDescriptorSetLayout frame_layout);

    /// Before the pass.
    void upload(VkCommandBuffer commands, FrameMemory& memory, const FramePlan& plan);
    /// Returns how many calls it took.
    int draw(VkCommandBuffer commands, FrameMemory& memory, VkDescriptorSet frame_set,
             const DrawList& list, Stage stage) const;

private:
    struct Page {
        Buffer buffer;
        DescriptorSet set;
    };

    /// One drawing of a part.
    struct Draw {
        Stage stage;
        std::size_t part;
        Owned<VkPipeline> pipeline;
    };

    int draw_page(VkCommandBuffer commands, FrameMemory& memory,
                  std::span<const DrawCommand> rest) const;

    const Gpu& gpu_;
    DescriptorLayout page_layout_;
    Owned<VkPipelineLayout> layout_;
    std::vector<Draw> draws_;
    Buffer quad_indices_;
    std::vector<Page> pages_;
};

}  // namespace karst
