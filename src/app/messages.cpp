#include "app/messages.hpp"

#include <fmt/core.h>

namespace karst {

void Messages::announce(std::string text) {
    constexpr double least_seconds = 4, letters_a_second = 15;
    seconds_left_ = std::max(least_seconds, static_cast<double>(text.size()) / letters_a_second);
    announcement_ = std::move(text);
}

void Messages::advance(const Console& console, double seconds) {
    World& world = console.world();
    seconds_left_ -= seconds;
    chat_log_.advance(seconds);
    try {
        world.saver().check();
        (void)console.is_stored();
        save_failure_.clear();
    } catch (const Error& error) {
        save_failure_ = error.what();
    }
    constexpr std::size_t most_shown = 4;
    const std::vector<Warning> warnings = world.warnings().take();
    std::string text;
    for (std::size_t i = 0; i < std::min(warnings.size(), most_shown); ++i)
        text += fmt::format("{}{}", i > 0 ? "\n" : "", warnings[i].text());
    if (warnings.size() > most_shown)
        text += fmt::format("\nand {} more", warnings.size() - most_shown);
    if (!text.empty()) announce(std::move(text));
}

}  // namespace karst
