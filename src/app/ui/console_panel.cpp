#include "app/ui/console_panel.hpp"

#include <fmt/ranges.h>
#include <utf8.h>
#include <utility>
#include "core/text.hpp"
#include "game/sentences.hpp"

namespace karst {

bool ConsolePanel::handle(const InputEvent& event) {
    if (event.kind == InputEvent::Kind::text || event.control != control_named("Escape"))
        return typing_.handle(event);
    is_done_ = typing_.is_idle();
    return is_done_;
}

std::string ConsolePanel::completed(const std::string& line) {
    if (is_chat_) return line;
    const Completion completion = complete(line, console_.world());
    if (!completion.choices.empty())
        log_.push_back(
            {Entry::Kind::command, fmt::format("{}", fmt::join(completion.choices, "  "))});
    return completion.line;
}

void ConsolePanel::submit() {
    const std::string line = line_.data();
    line_ = {};
    is_done_ = is_chat_;
    if (line.empty()) return;
    if (!is_chat_) history_.push_back(line);
    if (MultiplayerSession* multiplayer = console_.multiplayer();
        is_chat_ && multiplayer != nullptr)
        multiplayer->tell(Chat{printable(line, Chat::max_bytes)}, Answer::predicted);
    recalled_ = history_.size();
    advance();
}

void ConsolePanel::advance() {
    while (pending_ || next_to_run_ < history_.size()) {
        try {
            if (!pending_) {
                const std::string& line = history_[next_to_run_++];
                log_.push_back({Entry::Kind::command, "> " + line});
                if (lower_case(line) == "help") {
                    log_.push_back({Entry::Kind::answer, Console::usage()});
                } else {
                    pending_ = console_.start(line, {}, Answer::polled);
                }
            }
            const std::optional<std::string> answer = pending_ ? pending_(false) : std::nullopt;
            if (pending_ && !answer) return;
            if (answer)
                log_.push_back(
                    {Entry::Kind::answer, sentence_for(history_[next_to_run_ - 1], *answer)});
        } catch (const Error& error) {
            log_.push_back({Entry::Kind::error, error.what()});
        }
        pending_ = nullptr;
        while (log_.size() > 32) log_.pop_front();
    }
}

const char* ConsolePanel::recall(bool earlier) {
    recalled_ = earlier ? std::max<std::size_t>(recalled_, 1) - 1
                        : std::min(recalled_ + 1, history_.size());
    return recalled_ < history_.size() ? history_[recalled_].c_str() : "";
}

int ConsolePanel::on_edit(ImGuiInputTextCallbackData* field) {
    ConsolePanel& self = *static_cast<ConsolePanel*>(field->UserData);
    if (field->EventFlag == ImGuiInputTextFlags_CallbackHistory) {
        field->DeleteChars(0, field->BufTextLen);
        field->InsertChars(0, self.recall(field->EventKey == ImGuiKey_UpArrow));
    } else if (field->EventFlag == ImGuiInputTextFlags_CallbackCompletion) {
        const std::string line = self.completed(field->Buf);
        field->DeleteChars(0, field->BufTextLen);
        field->InsertChars(0, line.c_str());
    } else if (!self.is_focused_) {
        // Focus selects all, and the next letter would replace that.
        field->SelectionStart = field->SelectionEnd = field->CursorPos = field->BufTextLen;
    }
    return 0;
}

void ConsolePanel::draw() {
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    ImGui::SetNextWindowPos({screen.x * 0.1F, is_chat_ ? screen.y * 0.4F : 0});
    ImGui::SetNextWindowSize(
        {screen.x * 0.8F, is_chat_ ? ImGui::GetFrameHeight() * 1.9F : screen.y * 0.48F});
    ImGui::Begin("console", nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove);
    ImGui::PushTextWrapPos();
    for (const auto& [kind, text] : is_chat_ ? std::deque<Entry>() : log_) {
        ImGui::PushStyleColor(ImGuiCol_Text, kind == Entry::Kind::error ? ImVec4(1, 0.55F, 0.5F, 1)
                                             : kind == Entry::Kind::answer
                                                 ? ImVec4(0.7F, 0.88F, 0.75F, 1)
                                                 : ImVec4(0.7F, 0.72F, 0.76F, 1));
        show_text(text);
        ImGui::PopStyleColor();
    }
    ImGui::PopTextWrapPos();
    ImGui::SetNextItemWidth(-1);
    if (!ImGui::IsAnyItemActive() && !ImGui::IsMouseDown(0)) ImGui::SetKeyboardFocusHere();
    const bool is_entered = ImGui::InputTextWithHint(
        "##line", is_chat_ ? "Say" : "Command", line_.data(),
        is_chat_ ? Chat::max_bytes + 1 : line_.size(),
        ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_CallbackHistory |
            ImGuiInputTextFlags_CallbackCompletion | ImGuiInputTextFlags_CallbackAlways,
        on_edit, this);
    is_focused_ = ImGui::IsItemActive();
    ImGui::SetScrollHereY(1);
    ImGui::End();
    if (is_entered) submit();
}

void ConsolePanel::draw_keys() {
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    const float side = ImGui::GetFontSize() * 2.4F;
    // A press takes the focus from the text field, which leaves its buffer free to be changed.
    const std::string line = line_.data();
    const auto set_line = [&](const std::string& text) {
        if (text.size() > (is_chat_ ? Chat::max_bytes : line_.size() - 1)) return;
        line_ = {};
        text.copy(line_.data(), text.size());
    };
    ImGui::SetNextWindowPos({screen.x / 2, screen.y / 2}, ImGuiCond_Always, {0.5F, 0});
    ImGui::Begin("keys", nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove |
                     ImGuiWindowFlags_AlwaysAutoResize);
    for (const std::string_view row :
         {"1234567890-~", "qwertyuiop[]", "asdfghjkl_=#", "zxcvbnm.,/?!"}) {
        for (const char sign : row) {
            if (sign != row.front()) ImGui::SameLine();
            if (const std::string text(1, sign); ImGui::Button(text.c_str(), {side, side}))
                set_line(line + text);
        }
    }
    const auto wide_key = [&](const char* label) {
        const bool pressed = ImGui::Button(label, {side * 2.15F, side});
        ImGui::SameLine();
        return pressed;
    };
    if (wide_key("close")) is_done_ = true;
    if (wide_key("earlier")) set_line(recall(true));
    if (!is_chat_ && wide_key("finish")) set_line(completed(line));
    if (wide_key("space")) set_line(line + ' ');
    if (wide_key("erase") && !line.empty()) {
        auto end = line.end();
        utf8::unchecked::prior(end);
        set_line({line.begin(), end});
    }
    if (wide_key(is_chat_ ? "say" : "run")) submit();
    ImGui::End();
}

}  // namespace karst
