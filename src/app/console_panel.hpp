#pragma once
#include <deque>

#include "desktop/input.hpp"
#include "game/console.hpp"

namespace karst {

/// The console in the game: a line to type in, and the answers so far.
class ConsolePanel {
public:
    /// A console for chat says each line, and is then done.
    void open(bool for_chat) {
        is_chat_ = for_chat;
        is_done_ = false;
    }
    [[nodiscard]] bool is_done() const { return is_done_; }

    /// Takes text, editing keys, Up and Down for earlier lines, and Enter to run.
    void handle(const InputEvent& event, const Input& input, Console& console);
    /// Between Panels::begin and Panels::end.
    void draw() const;
    /// Likewise: keys under it, for a pointer to type with. Returns whether the one that closes it
    /// was pressed.
    [[nodiscard]] bool draw_keys(Console& console);

private:
    struct Entry {
        enum class Kind : std::uint8_t { command, answer, error };
        Kind kind;
        std::string text;
    };

    void insert(std::string_view text);
    void erase_back();
    void recall(std::size_t index);
    void submit(Console& console);
    /// The start of the character before or after the caret.
    [[nodiscard]] std::size_t beside_caret(int way) const;

    bool is_chat_ = false, is_done_ = false;
    std::string line_;
    std::size_t caret_ = 0;  ///< Bytes into the line.
    std::vector<std::string> history_;
    std::size_t recalled_ = 0;
    std::deque<Entry> log_{
        {Entry::Kind::answer, "Type a command, or help. Esc closes the console."}};
};

}  // namespace karst
