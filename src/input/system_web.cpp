// The names of controls, and the clipboard, in a browser. The page names each key and button as SDL
// does, and a name's code is the order in which it was first met.
#include "input/clipboard.hpp"
#include "input/controls.hpp"

namespace karst {
namespace {

std::vector<std::string> names_met;
std::string own_clipboard;

}  // namespace

std::string name_of(Control control) { return names_met.at(control.code); }

std::vector<std::string> control_names() { return names_met; }

std::optional<Control> control_named(std::string_view name) {
    const auto code = std::ranges::find(names_met, name) - names_met.begin();
    if (code == std::ssize(names_met)) names_met.emplace_back(name);
    return Control{Control::Device::key, static_cast<int>(code)};
}

std::string clipboard() { return own_clipboard; }

void set_clipboard(const std::string& text) { own_clipboard = text; }

}  // namespace karst
