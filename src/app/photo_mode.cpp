#include "app/photo_mode.hpp"

#include "app/ui/menu.hpp"
#include "app/ui/panels.hpp"

namespace karst {

PhotoMode::PhotoMode(Game& game, double fov)
    : controls{fov, game.world().simulation().hour()},
      game_(game),
      eye_(game.player().eye()),
      look_(game.player().look) {}

void PhotoMode::turn(glm::dvec2 counts, const Settings& settings) {
    // A long lens turns more slowly.
    const glm::dvec2 degrees = counts * (settings.sensitivity * controls.fov / settings.fov);
    look_ = {look_.yaw + degrees.x,
             std::clamp(look_.pitch + degrees.y * (settings.invert_y ? 1 : -1), -90.0, 90.0)};
}

void PhotoMode::fly(const Input& input, const Settings& settings, double seconds) {
    const auto held = [&](Action action) {
        return is_held(input, settings.bindings, action) ? 1.0 : 0.0;
    };
    turn(stick_counts(input, seconds), settings);
    const Vec3 way =
        look_.right() * (input.move_stick().x + held(Action::right) - held(Action::left)) -
        look_.forward() * (input.move_stick().y + held(Action::back) - held(Action::forward)) +
        Vec3(0, held(Action::jump) - held(Action::descend), 0);
    const Vec3 home = game_.player().eye(),
               away = eye_ + way * ((4 + 12 * held(Action::sprint)) * seconds) - home;
    eye_ = home + away * std::min(leash / (glm::length(away) + 1e-9), 1.0);
}

Frame PhotoMode::frame(Extent screen) {
    Frame frame = game_.frame(
        {Camera::looking(eye_, look_, controls.fov, 1.0 * screen.width / screen.height)},
        controls.hour);
    frame.highlight.reset();
    frame.brush.reset();
    if (controls.blurs) frame.focus = controls.focus;
    return frame;
}

Extent PhotoMode::size(Extent screen) const {
    const double scale = 1.0 * controls.longest_side / std::max(screen.width, screen.height);
    const auto scaled = [&](std::uint32_t side) {
        return std::max(static_cast<std::uint32_t>(std::lround(side * scale)), 1U);
    };
    return {scaled(screen.width), scaled(screen.height)};
}

PhotoMode::Choice PhotoMode::draw_panel(Extent screen) {
    const float unit = ImGui::GetFontSize();
    ImGui::SetNextWindowPos({unit, unit});
    ImGui::Begin("Photo", nullptr,
                 ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoMove |
                     ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoNav);
    Choice choice =
        ImGui::Button("Take the picture", {unit * 11, unit * 2}) ? Choice::take : Choice::none;
    ImGui::SameLine();
    if (ImGui::Button("Back", {unit * 5, unit * 2})) choice = Choice::leave;
    ImGui::PushItemWidth(unit * 11);
    show_slider("Hour", controls.hour, {0, 24}, "%.1f");
    show_slider("Field of view", controls.fov, {10, 120}, "%.0f degrees");
    const double before = controls.focus;
    show_slider("##focus", controls.focus, {0.3, 64}, "%.1f m", ImGuiSliderFlags_Logarithmic);
    controls.blurs = controls.blurs || controls.focus != before;
    ImGui::SameLine();
    ImGui::Checkbox("Focus", &controls.blurs);
    const Extent pixels = size(screen);
    ImGui::SliderInt("Size", &controls.longest_side, 640, 7680,
                     fmt::format("{} x {}", pixels.width, pixels.height).c_str(),
                     ImGuiSliderFlags_NoInput);
    controls.longest_side = (controls.longest_side + 160) / 320 * 320;
    ImGui::PopItemWidth();
    ImGui::TextDisabled("Move as in flight. Drag to look round.");
    ImGui::End();
    return choice;
}

}  // namespace karst
