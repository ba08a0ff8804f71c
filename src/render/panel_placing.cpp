#include "render/panel_placing.hpp"

namespace karst {

std::vector<PanelPlacing> placings_of(const Frame& frame, const ImDrawCmd& command) {
    const ImVec2 size = frame.panels->DisplaySize;
    const glm::mat3x4 filling({2 / size.x, 0, 0, 0}, {0, 2 / size.y, 0, 0}, {-1, -1, 0, 1});
    std::vector<PanelPlacing> placings;
    if (frame.boards.empty()) placings.push_back({{filling, filling}, {0, 0, size.x, size.y}});
    for (const WorldPanel& board : frame.boards) {
        PanelPlacing& placing = placings.emplace_back(PanelPlacing{{}, board.part});
        for (std::size_t view = 0; view < frame.cameras.size(); ++view) {
            const Camera& camera = frame.cameras[view];
            placing.to_clip[view] =
                camera.projection() *
                glm::dmat3x4({board.right, 0}, {board.down, 0}, {board.origin - camera.eye, 1});
        }
    }
    const ImVec4 clip = command.ClipRect;
    for (PanelPlacing& placing : placings) {
        glm::vec4& both = placing.clip;
        both = {std::max(both.x, clip.x), std::max(both.y, clip.y), std::min(both.z, clip.z),
                std::min(both.w, clip.w)};
    }
    std::erase_if(placings, [](const PanelPlacing& p) {
        return p.clip.x >= p.clip.z || p.clip.y >= p.clip.w;
    });
    return placings;
}

}  // namespace karst
