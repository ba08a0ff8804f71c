#include "render/terrain_renderer.hpp"

namespace karst {
namespace {

static_assert(sizeof(DrawCommand) == sizeof(VkDrawIndexedIndirectCommand));

Buffer make_quad_indices(const Gpu& gpu) {
    std::vector<std::uint16_t> indices;
    for (std::uint32_t quad = 0; quad < MeshTable::max_quads_a_draw; ++quad) {
        for (const std::uint32_t corner : {0, 1, 2, 2, 1, 3})
            indices.push_back(static_cast<std::uint16_t>(quad * 4 + corner));
    }
    return upload_buffer(gpu, std::as_bytes(std::span(indices)), VK_BUFFER_USAGE_INDEX_BUFFER_BIT);
}

}  // namespace

TerrainRenderer::TerrainRenderer(const Gpu& gpu, const RenderPass& pass, VkRenderPass shadow_pass,
                                 VkDescriptorSetLayout frame_layout)
    : gpu_(gpu),
      page_layout_(gpu, {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER}),
      layout_(make_pipeline_layout(gpu, {frame_layout, page_layout_.handle()})),
      quad_indices_(make_quad_indices(gpu)) {
    using enum PipelineOptions::Style;
    const auto add = [&](Stage stage, auto part, std::string_view vertex, std::string_view fragment,
                         PipelineOptions::Style style) {
        using Attribute = VkVertexInputAttributeDescription;
        const Attribute words =
            static_cast<std::size_t>(part) >= lod_part
                ? Attribute{1, 0, VK_FORMAT_R32G32_UINT, offsetof(ChunkInstance, vertices)}
                : Attribute{1, 0, VK_FORMAT_R32G32B32A32_UINT,
                            offsetof(ChunkInstance, vertex_lights)};
        PipelineOptions options{
            vertex,
            style,
            layout_,
            {0, sizeof(ChunkInstance), VK_VERTEX_INPUT_RATE_INSTANCE},
            {{0, 0, VK_FORMAT_R32G32B32_SFLOAT, offsetof(ChunkInstance, origin)}, words},
            fragment,
            stage == Stage::shadows ? shadow_pass : VK_NULL_HANDLE};
        draws_.push_back({stage, static_cast<std::size_t>(part), pass.make_pipeline(options)});
        if (stage == Stage::shadows) return;
        options.variant = "fading_";
        options.attributes.push_back(
            {2, 0, VK_FORMAT_R32_SFLOAT, offsetof(ChunkInstance, dissolve)});
        draws_.push_back(
            {stage, drawn_parts + static_cast<std::size_t>(part), pass.make_pipeline(options)});
    };
    add(Stage::shadows, RenderBucket::solid, "blocks", "", solid);
    add(Stage::shadows, RenderBucket::smooth, "smooth", "", solid);
    add(Stage::shadows, RenderBucket::cutout, "cutout_shadow", "cutout_shadow", solid);
    add(Stage::shadows, lod_part, "lod", "", solid);
    add(Stage::shadows, box_part, "lod_box", "", solid);
    add(Stage::solid, RenderBucket::solid, "blocks", "blocks", solid);
    add(Stage::solid, RenderBucket::smooth, "smooth", "smooth", solid);
    add(Stage::solid, RenderBucket::cutout, "blocks", "cutout", two_sided);
    add(Stage::solid, RenderBucket::plant, "plants", "plants", two_sided);
    add(Stage::solid, box_part, "lod_box", "lod", solid);
    add(Stage::solid, lod_part, "lod", "lod", solid);
    add(Stage::blended, RenderBucket::liquid, "liquid", "liquid_tint", tinting);
    add(Stage::blended, RenderBucket::liquid, "liquid", "liquid", translucent);
    add(Stage::blended, RenderBucket::glass, "blocks", "glass_tint", tinting);
    add(Stage::blended, RenderBucket::glass, "blocks", "glass", glowing);
}

void TerrainRenderer::upload(VkCommandBuffer commands, FrameMemory& memory, const FramePlan& plan) {
    while (pages_.size() < plan.pages) {
        Buffer buffer(gpu_, MeshTable::page_bytes,
                      VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_INDEX_BUFFER_BIT |
                          VK_BUFFER_USAGE_TRANSFER_DST_BIT,
                      Memory::device);
        DescriptorSet set = page_layout_.make_set({buffer.handle});
        pages_.push_back({std::move(buffer), std::move(set)});
    }
    for (const MeshTable::Upload& upload : plan.uploads) {
        const FrameMemory::Piece piece = memory.take(upload.range.size);
        upload.write(piece.data);
        const VkBufferCopy region{piece.offset, upload.range.start, upload.range.size};
        vkCmdCopyBuffer(commands, piece.buffer, pages_[upload.range.page].buffer.handle, 1,
                        &region);
    }
    if (!plan.uploads.empty())
        after_transfer(commands,
                       VK_PIPELINE_STAGE_VERTEX_INPUT_BIT | VK_PIPELINE_STAGE_VERTEX_SHADER_BIT |
                           VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT,
                       VK_ACCESS_INDEX_READ_BIT | VK_ACCESS_SHADER_READ_BIT);
}

int TerrainRenderer::draw_page(VkCommandBuffer commands, FrameMemory& memory,
                               std::span<const DrawCommand> rest) const {
    int calls = 0;
    for (; !rest.empty(); ++calls) {
        std::uint32_t count = 1;
        if (gpu_.features().multiDrawIndirect == VK_TRUE) {
            count = std::min(static_cast<std::uint32_t>(rest.size()),
                             gpu_.properties().limits.maxDrawIndirectCount);
            const FrameMemory::Piece batch = memory.copy(rest.first(count));
            vkCmdDrawIndexedIndirect(commands, batch.buffer, batch.offset, count,
                                     sizeof(DrawCommand));
        } else {
            vkCmdDrawIndexed(commands, rest[0].index_count, 1, rest[0].first_index,
                             rest[0].vertex_offset, rest[0].first_instance);
        }
        rest = rest.subspan(count);
    }
    return calls;
}

int TerrainRenderer::draw(VkCommandBuffer commands, FrameMemory& memory, VkDescriptorSet frame_set,
                          const DrawList& list, Stage stage) const {
    if (list.instances.empty()) return 0;
    const FrameMemory::Piece instances = memory.copy(std::span(list.instances));
    vkCmdBindVertexBuffers(commands, 0, 1, &instances.buffer, &instances.offset);
    int calls = 0;
    for (const Draw& draw_step : draws_) {
        if (draw_step.stage != stage) continue;
        const bool smooth =
            draw_step.part % drawn_parts == quad_parts || draw_step.part % drawn_parts == lod_part;
        for (std::size_t page = 0; page < list.by_page.size(); ++page) {
            const std::vector<DrawCommand>& draws = list.by_page[page][draw_step.part];
            if (draws.empty()) continue;
            vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, draw_step.pipeline);
            vkCmdBindIndexBuffer(commands, (smooth ? pages_[page].buffer : quad_indices_).handle, 0,
                                 smooth ? VK_INDEX_TYPE_UINT32 : VK_INDEX_TYPE_UINT16);
            const std::array sets = {frame_set, pages_[page].set.handle};
            vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout_, 0,
                                    sets.size(), sets.data(), 0, nullptr);
            calls += draw_page(commands, memory, draws);
        }
    }
    return calls;
}

}  // namespace karst
