#include "render/vulkan/terrain_renderer.hpp"

namespace karst {
namespace {

static_assert(sizeof(DrawCommand) == sizeof(VkDrawIndexedIndirectCommand));

Buffer make_quad_indices(const Gpu& gpu) {
    const std::vector<std::uint32_t> wide = quad_indices(MeshTable::max_quads_a_draw);
    const std::vector<std::uint16_t> indices(wide.begin(), wide.end());
    return upload_buffer(gpu, std::as_bytes(std::span(indices)), VK_BUFFER_USAGE_INDEX_BUFFER_BIT);
}

}  // namespace

DescriptorLayout make_page_layout(const Gpu& gpu) {
    return {gpu, {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER}};
}

PipelineOptions pipeline_for(const TerrainDraw& draw, bool fades) {
    using Attribute = VkVertexInputAttributeDescription;
    const Attribute words =
        draw.part >= lod_part
            ? Attribute{1, 0, VK_FORMAT_R32G32_UINT, offsetof(ChunkInstance, vertices)}
            : Attribute{1, 0, VK_FORMAT_R32G32B32A32_UINT, offsetof(ChunkInstance, vertex_lights)};
    PipelineOptions options{
        .shading = draw.shading,
        .binding = {0, sizeof(ChunkInstance), VK_VERTEX_INPUT_RATE_INSTANCE},
        .attributes = {{0, 0, VK_FORMAT_R32G32B32_SFLOAT, offsetof(ChunkInstance, origin)}, words},
        .fades = fades};
    if (fades)
        options.attributes.push_back(
            {2, 0, VK_FORMAT_R32_SFLOAT, offsetof(ChunkInstance, dissolve)});
    return options;
}

TerrainRenderer::TerrainRenderer(const Gpu& gpu, const PipelineTarget& pass,
                                 VkRenderPass shadow_pass, VkDescriptorSetLayout frame_layout)
    : gpu_(gpu),
      page_layout_(make_page_layout(gpu)),
      layout_(make_pipeline_layout(gpu, {frame_layout, page_layout_.handle()})),
      quad_indices_(make_quad_indices(gpu)) {
    if (pass.is_standalone &&
        gpu.properties().limits.maxTexelBufferElements < MeshTable::page_bytes / 4)
        throw Error({}, "this GPU's texel buffers are too small for the standalone shaders",
                    "use the desktop quality, or --renderer gl");
    for (const TerrainDraw& draw : terrain_draws) {
        for (const bool fades : {false, true}) {
            const bool casts = draw.stage == TerrainStage::shadows;
            if ((casts && fades) || (pass.is_standalone && draw.needs_hdr())) continue;
            PipelineOptions options = pipeline_for(draw, fades);
            options.layout = layout_;
            options.depth_pass = casts ? shadow_pass : VK_NULL_HANDLE;
            draws_.push_back({draw, fades, pass.make(options)});
        }
    }
}

void TerrainRenderer::upload(VkCommandBuffer commands, FrameMemory& memory, const FramePlan& plan) {
    while (pages_.size() < plan.pages) {
        Buffer buffer(gpu_, MeshTable::page_bytes,
                      VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                          VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT |
                          VK_BUFFER_USAGE_INDEX_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT,
                      Memory::device);
        // Only the standalone shaders read it so, and the constructor has checked that they can.
        const VkDeviceSize texel_bytes = std::min<VkDeviceSize>(
            MeshTable::page_bytes,
            VkDeviceSize{4} * gpu_.properties().limits.maxTexelBufferElements);
        Owned<VkBufferView> texels = KARST_MAKE(gpu_, BufferView,
                                                {.sType = VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
                                                 .buffer = buffer.handle,
                                                 .format = VK_FORMAT_R8G8B8A8_UNORM,
                                                 .range = texel_bytes});
        DescriptorSet set = page_layout_.make_set({VkBuffer{buffer.handle}, VkBufferView{texels}});
        pages_.push_back({std::move(buffer), std::move(texels), std::move(set)});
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
                          const DrawList& list, TerrainStage stage) const {
    if (list.instances.empty()) return 0;
    const FrameMemory::Piece instances = memory.copy(std::span(list.instances));
    vkCmdBindVertexBuffers(commands, 0, 1, &instances.buffer, &instances.offset);
    int calls = 0;
    for (const Draw& draw_step : draws_) {
        if (draw_step.what.stage != stage) continue;
        const bool smooth = draw_step.what.has_own_indices();
        for (std::size_t page = 0; page < list.by_page.size(); ++page) {
            const std::vector<DrawCommand>& draws =
                list.by_page[page][draw_step.what.part + (draw_step.fades ? drawn_parts : 0)];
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
