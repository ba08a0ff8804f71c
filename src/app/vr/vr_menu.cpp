#include "app/vr/vr_menu.hpp"

#include "app/ui/menu.hpp"
#include "app/ui/panels.hpp"

namespace karst {

VrMenuChoice draw_vr_menu(Settings& settings, VrPlayerController& vr_player,
                          const std::function<void()>& draw_friends, bool is_multiplayer) {
    const Menu::Choice pressed = begin_menu();
    VrMenuChoice choice{
        pressed == Menu::Choice::resume ? std::optional(Action::menu) : std::nullopt,
        pressed == Menu::Choice::quit};
    if (draw_friends) draw_friends();
    const float second = ImGui::GetWindowWidth() / 2;
    const auto pair = [&](const char* left, bool& left_value, const char* right,
                          bool& right_value) {
        ImGui::Checkbox(left, &left_value);
        ImGui::SameLine(second);
        ImGui::Checkbox(right, &right_value);
    };
    pair("Left-handed", settings.vr_left_handed, "Seated", settings.vr_seated);
    pair("Smooth turning", settings.vr_smooth_turn, "Move by the hand", settings.vr_move_by_hand);
    pair("Standalone quality", settings.vr_standalone, "Keep the frame rate", settings.vr_adaptive);
    if (settings.vr_smooth_turn) {
        show_slider("Turning", settings.vr_turn_speed, Settings::turn_speed_range,
                    "%.0f degrees a second");
    } else {
        show_slider("Turning", settings.vr_snap_angle, Settings::snap_angle_range, "%.0f degrees");
    }
    show_slider("Vignette", settings.vr_vignette, Settings::vignette_range, "%.2f");
    show_slider("Volume", settings.volume, Settings::volume_range, "%.2f");
    show_slider("View distance", settings.view, Settings::view_range, "%.0f m",
                ImGuiSliderFlags_Logarithmic);
    if (ImGui::Button("Recentre")) vr_player.recentre();
    ImGui::SameLine();
    if (ImGui::Button("Set my height")) vr_player.calibrate();
    for (const auto& [label, action] : {std::pair{"Console", Action::console},
                                        {"Chat", Action::chat},
                                        {"Overlay", Action::overlay},
                                        {"Wireframe", Action::wireframe},
                                        {"Freeze culling", Action::freeze_culling}}) {
        if (action == Action::chat && !is_multiplayer) continue;
        if (action != Action::overlay) ImGui::SameLine();
        if (ImGui::Button(label)) choice.action = action;
    }
    ImGui::Separator();
    show_text(
        "Tool hand: trigger uses, grip places, A jumps, B undoes.\n"
        "   Stick: turn; forward teleports; back sinks; click flies.\n"
        "Other hand: grip holds a torch, trigger throws a flare,\n"
        "   and both point a place out to your friends.\n"
        "   A is the next tool, B the menu. Stick: move; click sprints.\n"
        "Look at that wrist for the palette.");
    ImGui::End();
    return choice;
}

}  // namespace karst
