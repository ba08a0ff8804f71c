#include "app/ui/design_panel.hpp"

#include <fmt/core.h>

#include "app/ui/panels.hpp"

namespace karst {
namespace {

/// It reaches from 0 to thrice the written value, so that its feel suits the number's size.
void draw_slider(Designer& designer, std::size_t index) {
    const Knob& knob = designer.knobs()[index];
    const double written = designer.written_value(index),
                 span = written == 0 ? (knob.whole ? 10 : 1) : 3 * std::abs(written);
    const double low = written > 0 ? 0 : -span, high = written < 0 ? 0 : span;
    // Small whole numbers are counts, such as octaves.
    const bool whole = knob.whole && knob.name != "terrain.threshold";
    double value = knob.value;
    if (ImGui::SliderScalar(knob.name.c_str(), ImGuiDataType_Double, &value, &low, &high,
                            whole ? "%.0f" : "%.3g", ImGuiSliderFlags_NoInput)) {
        designer.turn(index, whole ? std::round(value) : std::stod(fmt::format("{:.3g}", value)));
    }
}

}  // namespace

void draw_design_panel(Game& game) {
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    const float unit = ImGui::GetFontSize();
    ImGui::SetNextWindowPos({screen.x - unit / 2, unit / 2}, ImGuiCond_Always, {1, 0});
    ImGui::SetNextWindowSizeConstraints({unit * 22, 0}, {unit * 22, screen.y * 0.8F});
    ImGui::Begin(
        "design", nullptr,
        ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_AlwaysAutoResize);
    if (Designer* designer = game.designer()) {
        if (ImGui::Button("Write to the recipe")) {
            try {
                game.messages().announce("Wrote " + designer->write_back().string());
            } catch (const Error& error) {
                game.messages().announce(error.what());
            }
        }
        ImGui::SameLine();
        if (ImGui::Button("Reset")) designer->reset();
        ImGui::PushItemWidth(unit * 11);
        for (std::size_t i = 0; i < designer->knobs().size(); ++i) draw_slider(*designer, i);
        ImGui::PopItemWidth();
    } else {
        ImGui::TextWrapped(
            game.multiplayer() != nullptr
                ? "A shared world keeps its terrain. Play alone to design one."
                : "A saved world keeps its terrain. Play a recipe or a preset to design one.");
    }
    ImGui::End();
}

}  // namespace karst
