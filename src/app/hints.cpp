#include "app/hints.hpp"

#include <fmt/core.h>

namespace karst {

void Hints::advance(const Movement& movement, double seconds) {
    constexpr double most_seconds = 20;
    if (movement.along != glm::dvec2(0) && (seconds_walked_ += seconds) > 0.5)
        note(Action::forward);
    seconds_shown_ += seconds;
    while (!is_over() && (is_followed_[static_cast<std::size_t>(lessons[next_])] ||
                          seconds_shown_ > most_seconds)) {
        ++next_;
        seconds_shown_ = 0;
    }
}

std::string Hints::text(Hands hands, const Bindings& bindings) const {
    using Texts = std::array<const char*, lessons.size()>;
    constexpr Texts by_touch = {"Walk with the left thumb, and look with the right",
                                "Hold a finger on the right to dig", "Tap on the right to build",
                                "The button beside the materials has many more, and the tools",
                                "Tap the compass for the map"},
                    in_vr = {"The other hand's stick walks", "The trigger digs", "The grip builds",
                             "Look at your wrist, and choose \"all\" for more materials",
                             "Your wrist has the map too"},
                    deeds = {"walks, and the mouse looks", "digs", "builds, and opens doors",
                             "opens the palette of materials and tools", "opens the map"};
    if (is_over()) return "";
    if (hands != Hands::keys) return (hands == Hands::touch ? by_touch : in_vr)[next_];
    const std::vector<Control>& controls = bindings[static_cast<std::size_t>(lessons[next_])];
    return controls.empty() ? "" : fmt::format("{} {}", name_of(controls[0]), deeds[next_]);
}

}  // namespace karst
