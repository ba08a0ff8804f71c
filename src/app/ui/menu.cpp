#include "app/ui/menu.hpp"

#include <algorithm>

#include "app/ui/panels.hpp"

namespace karst {

namespace {

void draw_effects(Settings& settings) {
    bool is_left = true;
    for (const auto& [label, is_on] : {std::pair{"Depth of field", &settings.depth_of_field},
                                       {"Light shafts", &settings.light_shafts},
                                       {"Deep clouds", &settings.deep_clouds},
                                       {"Contact shadows", &settings.contact_shadows},
                                       {"Lamp shadows", &settings.lamp_shadows},
                                       {"Reflections", &settings.reflections},
                                       {"Bloom", &settings.bloom},
                                       {"Drop them on a slow GPU", &settings.shed_passes}}) {
        if (!std::exchange(is_left, !is_left)) ImGui::SameLine(ImGui::GetFontSize() * 14);
        ImGui::Checkbox(label, is_on);
    }
}

}  // namespace

void show_slider(const char* label, double& value, Settings::Range range, const char* format,
                 int flags) {
    ImGui::SliderScalar(label, ImGuiDataType_Double, &value, &range.low, &range.high, format,
                        flags | ImGuiSliderFlags_NoInput);
}

Menu::Choice begin_menu() {
    using Choice = Menu::Choice;
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    const float unit = ImGui::GetFontSize();
    ImGui::SetNextWindowPos({screen.x / 2, screen.y / 2}, ImGuiCond_Always, {0.5F, 0.5F});
    ImGui::SetNextWindowSizeConstraints({unit * 30, 0}, {unit * 30, screen.y * 0.9F});
    ImGui::Begin(
        "Karst", nullptr,
        ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_AlwaysAutoResize);

    Choice choice = Choice::none;
    if (ImGui::Button("Resume", {-1, unit * 2})) choice = Choice::resume;
    ImGui::SetItemDefaultFocus();
    if (ImGui::Button("Save and quit", {-1, unit * 2})) choice = Choice::quit;
    ImGui::Separator();
    return choice;
}

Menu::Choice Menu::draw(Settings& settings, const std::function<void()>& draw_friends) {
    ImGui::GetBackgroundDrawList()->AddRectFilled({0, 0}, ImGui::GetIO().DisplaySize,
                                                  ImColor(0, 0, 0, 150));
    Choice choice = begin_menu();
    if (ImGui::Button("Your worlds", {-1, ImGui::GetFontSize() * 2})) choice = Choice::worlds;
    draw_friends();
    show_slider("Volume", settings.volume, Settings::volume_range, "%.2f");
    show_slider("View distance", settings.view, Settings::view_range, "%.0f m",
                ImGuiSliderFlags_Logarithmic);
    show_slider("Field of view", settings.fov, Settings::fov_range, "%.0f degrees");
    show_slider("Sensitivity", settings.sensitivity, Settings::sensitivity_range, "%.3f",
                ImGuiSliderFlags_Logarithmic);
    ImGui::Checkbox("Invert up and down", &settings.invert_y);
    ImGui::SameLine();
    ImGui::Checkbox("Full screen", &settings.full_screen);
    ImGui::SameLine();
    ImGui::Checkbox("Vsync", &settings.vsync);
    if (ImGui::CollapsingHeader("Effects")) draw_effects(settings);

    if (ImGui::CollapsingHeader("Controls")) draw_bindings(settings.bindings);
    ImGui::End();
    return choice;
}

void Menu::draw_bindings(Bindings& bindings) {
    ImGui::TextDisabled("Choose a control to remove it, or + to add one.");
    for (std::size_t i = 0; i < action_count; ++i) {
        const auto action = static_cast<Action>(i);
        std::string label(name_of(action));
        std::ranges::replace(label, '_', ' ');
        ImGui::PushID(static_cast<int>(i));
        ImGui::AlignTextToFramePadding();
        show_text(label);
        ImGui::SameLine(ImGui::GetFontSize() * 8);
        if (ImGui::Button(listening_ == action ? "press a key or button###add" : "+###add"))
            listening_ = action;
        std::erase_if(bindings[i], [&](Control control) {
            ImGui::SameLine();
            // With no control left for the menu, there would be no way back to it.
            return ImGui::Button(name_of(control).c_str()) && control != control_named("Escape");
        });
        ImGui::PopID();
    }
    if (ImGui::Button("Restore the defaults")) bindings = default_bindings();
}

void Menu::bind(Settings& settings, Control control) {
    if (listening_ && control != control_named("Escape"))
        karst::bind(settings.bindings, *listening_, control);
    listening_.reset();
}

}  // namespace karst
