#pragma once
#include <deque>
#include <string>

namespace karst {

/// The latest lines of chat and of news.
class ChatLog {
public:
    static constexpr double fresh_seconds = 12;

    struct Line {
        std::string who;  ///< Empty for the game's own.
        std::string text;
        double age = 0;  ///< Seconds.
    };

    void add(std::string who, std::string text) {
        constexpr std::size_t kept = 8;
        if (!lines_.empty() && who.empty() && lines_.back().who.empty() &&
            lines_.back().text == text)
            lines_.pop_back();
        if (lines_.size() == kept) lines_.pop_front();
        lines_.push_back({std::move(who), std::move(text)});
    }
    void advance(double seconds) {
        for (Line& line : lines_) line.age += seconds;
    }

    [[nodiscard]] const std::deque<Line>& lines() const { return lines_; }
    [[nodiscard]] bool has_fresh() const {
        return !lines_.empty() && lines_.back().age < fresh_seconds;
    }

private:
    std::deque<Line> lines_;
};

}  // namespace karst
