#pragma once
#include "render/vulkan/descriptors.hpp"
#include "render/vulkan/render_pass.hpp"
#include "view/frame_planner.hpp"

namespace karst {

/// Set 1 of the terrain's shaders.
[[nodiscard]] DescriptorLayout make_page_layout(const Gpu& gpu);
/// All but the layout, and the pass if it is of shadows.
[[nodiscard]] PipelineOptions pipeline_for(const TerrainDraw& draw, bool fades);

/// Keeps the chunks' meshes on the GPU, and draws each part of each page with one call, or glass
/// and liquid with two.
class TerrainRenderer {
public:
    TerrainRenderer(const Gpu& gpu, const PipelineTarget& pass, VkRenderPass shadow_pass,
                    VkDescriptorSetLayout frame_layout);

    /// Before the pass.
    void upload(VkCommandBuffer commands, FrameMemory& memory, const FramePlan& plan);
    /// Returns how many calls it took.
    int draw(VkCommandBuffer commands, FrameMemory& memory, VkDescriptorSet frame_set,
             const DrawList& list, TerrainStage stage) const;

private:
    struct Page {
        Buffer buffer;
        Owned<VkBufferView> texels;
        DescriptorSet set;
    };

    struct Draw {
        TerrainDraw what;
        bool fades;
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
