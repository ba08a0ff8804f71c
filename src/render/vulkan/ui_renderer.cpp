#include "render/vulkan/ui_renderer.hpp"
#include "render/panel_placing.hpp"

namespace karst {

UiRenderer::UiRenderer(const Gpu& gpu, const PipelineTarget& pass, const Image& atlas)
    : atlas_(gpu, {std::vector{atlas}}),
      set_layout_(gpu, {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER}),
      set_(set_layout_.make_set({atlas_.binding()})),
      layout_(make_pipeline_layout(gpu, {set_layout_.handle()}, sizeof(PanelPlacing))),
      pipeline_(pass.make(
          {.shading = panel_shading,
           .layout = layout_,
           .binding = {0, sizeof(ImDrawVert), VK_VERTEX_INPUT_RATE_VERTEX},
           .attributes = {{0, 0, VK_FORMAT_R32G32_SFLOAT, offsetof(ImDrawVert, pos)},
                          {1, 0, VK_FORMAT_R32G32_SFLOAT, offsetof(ImDrawVert, uv)},
                          {2, 0, VK_FORMAT_R8G8B8A8_UNORM, offsetof(ImDrawVert, col)}}})) {}

int UiRenderer::draw(VkCommandBuffer commands, FrameMemory& memory, const Frame& frame) const {
    const ImDrawData& panels = *frame.panels;
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline_);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout_, 0, 1, &set_.handle,
                            0, nullptr);
    int calls = 0;
    for (int i = 0; i < panels.CmdListsCount; ++i) {
        const ImDrawList& list = *panels.CmdLists[i];
        const FrameMemory::Piece vertices =
            memory.copy(std::span(list.VtxBuffer.begin(), list.VtxBuffer.end()));
        const FrameMemory::Piece indices =
            memory.copy(std::span(list.IdxBuffer.begin(), list.IdxBuffer.end()));
        vkCmdBindVertexBuffers(commands, 0, 1, &vertices.buffer, &vertices.offset);
        vkCmdBindIndexBuffer(commands, indices.buffer, indices.offset,
                             sizeof(ImDrawIdx) == 2 ? VK_INDEX_TYPE_UINT16 : VK_INDEX_TYPE_UINT32);
        for (const ImDrawCmd& command : list.CmdBuffer) {
            for (const PanelPlacing& placing : placings_of(frame, command)) {
                vkCmdPushConstants(commands, layout_, VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof placing,
                                   &placing);
                vkCmdDrawIndexed(commands, command.ElemCount, 1, command.IdxOffset,
                                 static_cast<std::int32_t>(command.VtxOffset), 0);
                ++calls;
            }
        }
    }
    return calls;
}

}  // namespace karst
