#include "render/ui_renderer.hpp"

#include <imgui.h>

#include <glm/mat3x4.hpp>

namespace karst {
namespace {

/// As in shaders/panels.vert.
struct Placing {
    std::array<glm::mat3x4, 2> to_clip;
    glm::vec4 clip;
};

std::vector<Placing> placings_of(const Frame& frame) {
    const ImVec2 size = frame.panels->DisplaySize;
    const glm::mat3x4 filling({2 / size.x, 0, 0, 0}, {0, 2 / size.y, 0, 0}, {-1, -1, 0, 1});
    if (frame.boards.empty()) return {{{filling, filling}, {0, 0, size.x, size.y}}};
    std::vector<Placing> placings;
    for (const WorldPanel& board : frame.boards) {
        Placing& placing = placings.emplace_back(Placing{{}, board.part});
        for (std::size_t view = 0; view < frame.cameras.size(); ++view) {
            const Camera& camera = frame.cameras[view];
            placing.to_clip[view] =
                camera.projection() *
                glm::dmat3x4({board.right, 0}, {board.down, 0}, {board.origin - camera.eye, 1});
        }
    }
    return placings;
}

}  // namespace

UiRenderer::UiRenderer(const Gpu& gpu, const RenderPass& pass, const Image& atlas)
    : atlas_(gpu, {std::vector{atlas}}),
      set_layout_(gpu, {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER}),
      set_(set_layout_.make_set({atlas_.binding()})),
      layout_(make_pipeline_layout(gpu, {set_layout_.handle()}, sizeof(Placing))),
      pipeline_(pass.make_pipeline(
          {.shaders = "panels",
           .style = PipelineOptions::Style::panel,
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
    const std::vector<Placing> placings = placings_of(frame);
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
            for (Placing placing : placings) {
                const ImVec4 clip = command.ClipRect;
                glm::vec4& both = placing.clip;
                both = {std::max(both.x, clip.x), std::max(both.y, clip.y),
                        std::min(both.z, clip.z), std::min(both.w, clip.w)};
                if (both.x >= both.z || both.y >= both.w) continue;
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
