#pragma once
#include "app/ui/panels.hpp"
#include "app/ui/typing.hpp"
#include "game/console.hpp"

namespace karst {

/// The console in the game: a text field, and the answers so far.
class ConsolePanel {
public:
    /// `console` must outlive this.
    explicit ConsolePanel(Console& console) : console_(console) {}

    /// A console for chat says one line, and is then done. Any is done after Esc.
    void open(bool for_chat) {
        is_chat_ = for_chat;
        is_done_ = is_focused_ = false;
    }
    [[nodiscard]] bool is_done() const { return is_done_; }

    /// Returns false if the event must wait, since ImGui takes one key in a frame.
    bool handle(const InputEvent& event);
    /// For Panels::begin.
    [[nodiscard]] Keystrokes take_keystrokes() { return typing_.take(is_focused_); }
    /// Once a frame, open or not: runs the lines that were entered, and collects their answers.
    void advance();

    /// Between Panels::begin and Panels::end.
    void draw();
    /// Likewise: an on-screen keyboard under it, for a pointer.
    void draw_keys();

private:
    struct Entry {
        enum class Kind : std::uint8_t { command, answer, error };

        Kind kind;
        std::string text;
    };

    void submit();
    /// Returns the line, and lists the choices if there are several.
    std::string completed(const std::string& line);
    /// Steps through the history, and returns the line there.
    const char* recall(bool earlier);
    static int on_edit(ImGuiInputTextCallbackData* field);

    Console& console_;
    bool is_chat_ = false, is_done_ = false, is_focused_ = false;
    Typing typing_;
    std::array<char, 1025> line_{};
    std::vector<std::string> history_;
    std::size_t recalled_ = 0, next_to_run_ = 0;  ///< Places in the history.
    Console::PendingAnswer pending_;
    std::deque<Entry> log_{
        {Entry::Kind::answer,
         "Type a command, or help. Tab completes a name, and Esc closes the console."}};
};

}  // namespace karst
