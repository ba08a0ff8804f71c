#pragma once
#include <deque>

#include "app/messages.hpp"
#include "game/console.hpp"

namespace karst {

/// Runs the console commands that buttons stand for, in order and with no waiting, and announces
/// their answers.
class Errands {
public:
    /// Both must outlive this.
    Errands(Console& console, Messages& messages) : console_(console), messages_(messages) {}

    void run(std::string command) { queue_.push_back(std::move(command)); }
    [[nodiscard]] bool is_idle() const { return queue_.empty(); }
    /// Once a frame.
    void advance();

private:
    Console& console_;
    Messages& messages_;
    std::deque<std::string> queue_;
    Console::PendingAnswer pending_;  ///< To the first.
};

}  // namespace karst
