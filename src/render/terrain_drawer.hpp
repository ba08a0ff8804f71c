#pragma once
#include "render/descriptors.hpp"
#include "render/mesh_table.hpp"
#include "render/pass.hpp"

namespace karst {

/// Keeps the chunks' meshes on the GPU, and draws each part of each page with one call.
class TerrainDrawer {
public:
    TerrainDrawer(const Gpu& gpu, const Pass& pass, VkDescriptorSetLayout frame_layout);

    /// Before the pass.
    void upload(VkCommandBuffer commands, FrameMemory& memory, MeshTable& table);
    /// Returns how many draw calls it made.
    int draw(VkCommandBuffer commands, FrameMemory& memory, VkDescriptorSet frame_set,
             const DrawList& list, MeshPart part) const;

private:
    struct Page {
        Buffer buffer;
        DescriptorSet set;
    };

    const Gpu& gpu_;
    DescriptorLayout page_layout_;
    Owned<VkPipelineLayout> layout_;
    std::array<Owned<VkPipeline>, mesh_parts> pipelines_;
    Buffer quad_indices_;
    std::vector<Page> pages_;
};

}  // namespace karst
