#pragma once
#include <optional>
#include "input/settings.hpp"

namespace karst {

/// The pause menu, which edits the settings in place.
class Menu {
public:
    enum class Choice : std::uint8_t { none, resume, quit, worlds };

    /// Between Panels::begin and Panels::end. `draw_friends` adds the part that hosts and joins.
    [[nodiscard]] Choice draw(Settings& settings, const std::function<void()>& draw_friends);

    /// Whether the next press belongs to `bind`.
    [[nodiscard]] bool is_listening() const { return listening_.has_value(); }
    /// Gives the control to the chosen action, and takes it from any other. Escape cancels.
    void bind(Settings& settings, Control control);

private:
    void draw_bindings(Bindings& bindings);

    std::optional<Action> listening_;
};

/// Begins a pause menu with its first two buttons. End it with ImGui::End.
[[nodiscard]] Menu::Choice begin_menu();

/// `flags` are ImGuiSliderFlags.
void show_slider(const char* label, double& value, Settings::Range range, const char* format,
                 int flags = 0);

}  // namespace karst
