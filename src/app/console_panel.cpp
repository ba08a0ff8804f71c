#include "app/console_panel.hpp"

#include <SDL_scancode.h>

#include <utility>

#include "app/panels.hpp"
#include "core/text.hpp"
#include "desktop/window.hpp"

namespace karst {

void ConsolePanel::handle(const InputEvent& event, const Input& input, Console& console) {
    using enum Control::Device;
    if (event.kind == InputEvent::Kind::text) return insert(event.text);
    if (event.control.device != key) return;
    switch (event.control.code) {
        case SDL_SCANCODE_RETURN:
        case SDL_SCANCODE_KP_ENTER: return submit(console);
        case SDL_SCANCODE_LEFT: caret_ = beside_caret(-1); break;
        case SDL_SCANCODE_RIGHT: caret_ = beside_caret(1); break;
        case SDL_SCANCODE_HOME: caret_ = 0; break;
        case SDL_SCANCODE_END: caret_ = line_.size(); break;
        case SDL_SCANCODE_UP: return recall(std::max<std::size_t>(recalled_, 1) - 1);
        case SDL_SCANCODE_DOWN: return recall(std::min(recalled_ + 1, history_.size()));
        case SDL_SCANCODE_BACKSPACE: return erase_back();
        case SDL_SCANCODE_DELETE: line_.erase(caret_, beside_caret(1) - caret_); break;
        case SDL_SCANCODE_V:
            if (input.is_down({key, SDL_SCANCODE_LCTRL}) ||
                input.is_down({key, SDL_SCANCODE_RCTRL}))
                insert(clean_text(Window::clipboard()));
            break;
        default: break;
    }
}

bool ConsolePanel::draw_keys(Console& console) {
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    const float side = ImGui::GetFontSize() * 2.4F;
    ImGui::SetNextWindowPos({screen.x / 2, screen.y / 2}, ImGuiCond_Always, {0.5F, 0});
    ImGui::Begin("keys", nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove |
                     ImGuiWindowFlags_AlwaysAutoResize);
    for (const std::string_view row : {"1234567890", "qwertyuiop", "asdfghjkl-", "zxcvbnm._#"}) {
        for (const char sign : row) {
            if (sign != row.front()) ImGui::SameLine();
            if (const std::string text(1, sign); ImGui::Button(text.c_str(), {side, side}))
                insert(text);
        }
    }
    const auto wide_key = [&](const char* label) {
        const bool pressed = ImGui::Button(label, {side * 2.15F, side});
        ImGui::SameLine();
        return pressed;
    };
    const bool closes = wide_key("close");
    if (wide_key("earlier")) recall(std::max<std::size_t>(recalled_, 1) - 1);
    if (wide_key("space")) insert(" ");
    if (wide_key("erase")) erase_back();
    if (wide_key(is_chat_ ? "say" : "run")) submit(console);
    ImGui::End();
    return closes;
}

void ConsolePanel::erase_back() {
    const std::size_t end = std::exchange(caret_, beside_caret(-1));
    line_.erase(caret_, end - caret_);
}

void ConsolePanel::insert(std::string_view text) {
    constexpr std::size_t longest_line = 1024;
    text = text.substr(0, text.find('\n'));
    if (line_.size() + text.size() > (is_chat_ ? Chat::max_bytes : longest_line)) return;
    line_.insert(caret_, text);
    caret_ += text.size();
}

std::size_t ConsolePanel::beside_caret(int way) const {
    std::size_t at = caret_;
    while (way < 0 ? at > 0 : at < line_.size()) {
        at += way;
        if ((line_[at] & 0xc0) != 0x80) break;
    }
    return at;
}

void ConsolePanel::recall(std::size_t index) {
    recalled_ = index;
    line_ = index < history_.size() ? history_[index] : "";
    caret_ = line_.size();
}

void ConsolePanel::submit(Console& console) {
    is_done_ = is_chat_;
    if (line_.empty()) return;
    if (is_chat_) {
        if (Company* company = console.company())
            company->tell(Chat{printable(line_, Chat::max_bytes)}, Answer::guessed);
        return recall(history_.size());
    }
    log_.push_back({Entry::Kind::command, "> " + line_});
    try {
        const auto answer = lower_case(line_) == "help" ? Console::usage() : console.run(line_, {});
        if (answer) log_.push_back({Entry::Kind::answer, *answer});
    } catch (const Error& error) {
        log_.push_back({Entry::Kind::error, error.what()});
    }
    while (log_.size() > 32) log_.pop_front();
    history_.push_back(line_);
    recall(history_.size());
}

void ConsolePanel::draw() const {
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    const float height = is_chat_ ? ImGui::GetFrameHeight() * 1.6F : screen.y * 0.48F;
    const std::string prompt = is_chat_ ? "Say: " : "> ";
    ImGui::SetNextWindowPos({screen.x * 0.1F, is_chat_ ? screen.y * 0.4F : 0});
    ImGui::SetNextWindowSize({screen.x * 0.8F, height});
    ImGui::Begin("console", nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoInputs);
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
    const ImVec2 start = ImGui::GetCursorScreenPos();
    const float x = start.x + ImGui::CalcTextSize((prompt + line_.substr(0, caret_)).c_str()).x;
    show_text(prompt + line_);
    ImGui::GetWindowDrawList()->AddLine({x, start.y}, {x, start.y + ImGui::GetFontSize()},
                                        ImColor(255, 255, 255));
    ImGui::SetScrollHereY(1);
    ImGui::End();
}

}  // namespace karst
