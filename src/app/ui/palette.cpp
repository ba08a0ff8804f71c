#include "app/ui/palette.hpp"

#include <fmt/core.h>

namespace karst {
namespace {

constexpr int columns = 6, page_size = 2 * columns;

/// One of `across` in a row.
bool button(std::string_view label, int index, int across, float height, bool chosen = false) {
    if (index % across > 0) ImGui::SameLine();
    const ImGuiStyle& style = ImGui::GetStyle();
    const float width =
        (ImGui::GetWindowWidth() - 2 * style.WindowPadding.x + style.ItemSpacing.x) /
            static_cast<float>(across) -
        style.ItemSpacing.x;
    ImGui::PushStyleColor(ImGuiCol_Button,
                          style.Colors[chosen ? ImGuiCol_ButtonActive : ImGuiCol_Button]);
    const bool pressed = ImGui::Button(fmt::format("{}###{} {}", label, height, index).c_str(),
                                       {width, ImGui::GetFontSize() * height});
    ImGui::PopStyleColor();
    return pressed;
}

}  // namespace

void Palette::draw_materials(Game& game, const Panels& panels) {
    const int count = static_cast<int>(game.world().materials().size()) - 1,
              pages = std::max((count + page_size - 1) / page_size, 1);
    page_ %= pages;
    for (int i = 0; i < page_size; ++i) {
        const int number = 1 + page_ * page_size + i;
        const auto material = static_cast<Material>(number);
        if (button("", i, columns, 2.8F, material == game.tools().selected()))
            game.tools().select(number);
        const ImVec2 low = ImGui::GetItemRectMin(), high = ImGui::GetItemRectMax();
        if (number <= count)
            panels.draw_block(*ImGui::GetWindowDrawList(), material,
                              {(low.x + high.x) / 2, (low.y + high.y) / 2},
                              (high.y - low.y) * 0.4F);
    }
    if (pages > 1 && ImGui::Button(fmt::format("More ({} of {})###page", page_ + 1, pages).c_str()))
        ++page_;
    if (pages > 1) ImGui::SameLine();
    ImGui::AlignTextToFramePadding();
    show_text(game.world().materials()[game.tools().selected()].name +
              (game.hunt().is_on() ? "; treasure " + game.hunt().score() : ""));
}

std::optional<Action> Palette::draw(Game& game, const Panels& panels, ImVec2 corner, ImVec2 size) {
    ImGui::SetNextWindowPos(corner);
    ImGui::SetNextWindowSize(size);
    ImGui::Begin("palette", nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoNav);
    draw_materials(game, panels);
    for (std::size_t i = 0; i < tool_names.size(); ++i) {
        if (button(tool_names[i], static_cast<int>(i), 4, 1.8F,
                   static_cast<Tool>(i) == game.tools().tool()))
            game.tools().take(static_cast<Tool>(i));
    }
    ImGui::Separator();
    const auto commands = std::to_array<std::pair<std::string_view, Action>>(
        {{"smaller", Action::brush_smaller},
         {"larger", Action::brush_larger},
         {game.tools().brush().boxy ? "box" : "sphere", Action::brush_shape},
         {game.tools().dye().name, Action::next_stain},
         {"undo", Action::undo},
         {"redo", Action::redo},
         {"fly", Action::fly},
         {"lamp", Action::lamp},
         game.hunt().is_on() ? std::pair{"detector", Action::detector}
                             : std::pair{"flare", Action::throw_flare},
         {"photo", Action::screenshot},
         {"design", Action::design},
         {"menu", Action::menu}});
    std::optional<Action> asked;
    for (std::size_t i = 0; i < commands.size(); ++i) {
        if (button(commands[i].first, static_cast<int>(i), 4, 1.7F)) asked = commands[i].second;
    }
    ImGui::End();
    return asked;
}

}  // namespace karst
