#pragma once
#include "app/ui/chat_log.hpp"
#include "game/console.hpp"

namespace karst {

/// The text that the HUD shows the player: announcements, warnings, chat, and a failure to save.
class Messages {
public:
    /// Shows a line for as long as it takes to read.
    void announce(std::string text);
    /// Also takes the world's warnings.
    void advance(const Console& console, double seconds);

    [[nodiscard]] std::string_view announcement() const {
        return seconds_left_ > 0 ? announcement_ : std::string_view();
    }
    /// Why edits are not reaching the disk; empty while they are.
    [[nodiscard]] const std::string& save_failure() const { return save_failure_; }
    [[nodiscard]] ChatLog& chat_log() { return chat_log_; }

private:
    ChatLog chat_log_;
    std::string announcement_, save_failure_;
    double seconds_left_ = 0;
};

}  // namespace karst
