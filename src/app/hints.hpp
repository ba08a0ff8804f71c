#pragma once
#include "input/controls.hpp"
#include "physics/body.hpp"

namespace karst {

/// Teaches a new player one thing at a time. Each hint goes once it is followed, or has been up for
/// a while.
class Hints {
public:
    enum class Hands : std::uint8_t { keys, touch, tracked };

    void note(Action action) { is_followed_[static_cast<std::size_t>(action)] = true; }
    void advance(const Movement& movement, double seconds);

    [[nodiscard]] bool is_over() const { return next_ == lessons.size(); }
    /// Empty once it is over.
    [[nodiscard]] std::string text(Hands hands, const Bindings& bindings) const;

private:
    static constexpr std::array lessons = {Action::forward, Action::dig, Action::place,
                                           Action::palette, Action::map};

    std::array<bool, action_count> is_followed_{};
    std::size_t next_ = 0;
    double seconds_shown_ = 0, seconds_walked_ = 0;
};

}  // namespace karst
