#pragma once
#include <optional>

#include "desktop/settings.hpp"

namespace karst {

/// The pause menu, which edits the settings in place.
class Menu {
public:
    enum class Choice : std::uint8_t { none, resume, quit };

    /// Between Panels::begin and Panels::end.
    [[nodiscard]] Choice draw(Settings& settings);

    /// Whether the next press belongs to `bind`.
    [[nodiscard]] bool is_listening() const { return listening_.has_value(); }
    /// Gives the control to the chosen action, and takes it from any other. Escape cancels.
    void bind(Settings& settings, Control control);

private:
    void draw_bindings(Bindings& bindings);

    std::optional<Action> listening_;
};

}  // namespace karst
