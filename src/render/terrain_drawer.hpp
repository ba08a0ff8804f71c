#pragma once
#include "render/descriptors.hpp"
#include "render/mesh_table.hpp"
#include "render/pass.hpp"

namespace karst {

/// Keeps the chunks' meshes on the GPU, and draws each part of each page with one call, or glass
/// with two.
class TerrainDrawer {
public:
    TerrainDrawer(const Gpu& gpu, const Pass& pass, VkDescriptorSetLayout frame_layout);

    /// Before the pass.
    void upload(VkCommandBuffer commands, FrameMemory& memory, MeshTable& table);
    /// Draws the parts that blend with what is behind them, or the others. Returns how many calls
    /// that took.
    int draw(VkCommandBuffer commands, FrameMemory& memory, VkDescriptorSet frame_set,
             const DrawList& list, bool blended) const;

private:
    struct Page {
        Buffer buffer;
        DescriptorSet set;
    };

    /// One drawing of a part.
    struct Coat {
        Finish part;
        Owned<VkPipeline> pipeline;
    };

    int draw_page(VkCommandBuffer commands, FrameMemory& memory,
                  std::span<const DrawCommand> rest) const;

    const Gpu& gpu_;
    DescriptorLayout page_layout_;
    Owned<VkPipelineLayout> layout_;
    std::vector<Coat> coats_;
    Buffer quad_indices_;
    std::vector<Page> pages_;
};

}  // namespace karst
