#include "app/ui/panels.hpp"

#include <algorithm>
#include <filesystem>

#include "core/text.hpp"
#include "input/clipboard.hpp"
#include "os/os.hpp"
#include "recipe/catalog.hpp"
#include "texture/icons.hpp"
#include "texture/patterns.hpp"
#include "texture/pictures.hpp"

namespace karst {
namespace {

void set_style(float scale) {
    ImGuiStyle& style = ImGui::GetStyle();
    style.WindowRounding = 8;
    style.FrameRounding = style.GrabRounding = 4;
    style.WindowBorderSize = 0;
    style.WindowPadding = {12, 10};
    style.FramePadding = {8, 4};
    style.Colors[ImGuiCol_WindowBg] = {0.07F, 0.08F, 0.1F, 0.93F};
    for (const ImGuiCol resting : {ImGuiCol_Button, ImGuiCol_FrameBg, ImGuiCol_Header})
        style.Colors[resting] = {0.2F, 0.25F, 0.3F, 1};
    style.ScaleAllSizes(scale);
}

struct NavigationKey {
    ImGuiKey key;
    Control on_keyboard, on_pad;
};

std::span<const NavigationKey> navigation_keys() {
    const auto row = [](ImGuiKey key, const char* on_keyboard, const char* on_pad) {
        return NavigationKey{key, control_named(on_keyboard).value(),
                             control_named(on_pad).value()};
    };
    static const std::array keys = {
        row(ImGuiKey_LeftArrow, "Left", "Pad dpleft"),
        row(ImGuiKey_RightArrow, "Right", "Pad dpright"), row(ImGuiKey_UpArrow, "Up", "Pad dpup"),
        row(ImGuiKey_DownArrow, "Down", "Pad dpdown"), row(ImGuiKey_Space, "Return", "Pad a")};
    return keys;
}

void set_key(ImGuiKey key, bool is_down) {
#if IMGUI_VERSION_NUM >= 18700
    ImGui::GetIO().AddKeyEvent(key, is_down);
#else
    ImGui::GetIO().KeyMap[key] = key;
    ImGui::GetIO().KeysDown[key] = is_down;
#endif
}

void feed(const Input* input, const Keystrokes& typed) {
    using enum Control::Device;
    ImGuiIO& io = ImGui::GetIO();
    const auto down = [&](Control control) { return input != nullptr && input->is_down(control); };
    io.MousePos = input != nullptr ? ImVec2(input->pointer().x, input->pointer().y)
                                   : ImVec2(-FLT_MAX, -FLT_MAX);
    io.MouseDown[0] = down({mouse, 1});
    io.MouseWheel = static_cast<float>(int{down({wheel, 1})} - int{down({wheel, -1})});
    for (const EditingKey& editing : editing_keys()) set_key(editing.key, editing.key == typed.key);
    for (const auto& [target, on_keyboard, on_pad] : navigation_keys())
        set_key(target, target == typed.key || down(on_keyboard) || down(on_pad));
    io.KeyCtrl = typed.ctrl;
    io.KeyShift = typed.shift;
    io.AddInputCharactersUTF8(typed.text.c_str());
}

void start_frame(glm::vec2 size, double seconds) {
    ImGui::GetIO().DisplaySize = {size.x, size.y};
    // A slow frame must not count as a key held long enough to repeat.
    ImGui::GetIO().DeltaTime = std::clamp(static_cast<float>(seconds), 1e-4F, 0.05F);
    ImGui::NewFrame();
}

}  // namespace

std::span<const EditingKey> editing_keys() {
    const auto row = [](ImGuiKey key, std::string_view name) {
        return EditingKey{key, control_named(name).value(), name.size() == 1};
    };
    static const std::array keys = {row(ImGuiKey_Enter, "Return"),
                                    row(ImGuiKey_Enter, "Keypad Enter"),
                                    row(ImGuiKey_LeftArrow, "Left"),
                                    row(ImGuiKey_RightArrow, "Right"),
                                    row(ImGuiKey_UpArrow, "Up"),
                                    row(ImGuiKey_DownArrow, "Down"),
                                    row(ImGuiKey_Tab, "Tab"),
                                    row(ImGuiKey_Home, "Home"),
                                    row(ImGuiKey_End, "End"),
                                    row(ImGuiKey_Backspace, "Backspace"),
                                    row(ImGuiKey_Delete, "Delete"),
                                    row(ImGuiKey_A, "A"),
                                    row(ImGuiKey_C, "C"),
                                    row(ImGuiKey_V, "V"),
                                    row(ImGuiKey_X, "X"),
                                    row(ImGuiKey_Z, "Z")};
    return keys;
}

void add_font(ImFontAtlas& atlas, float size, ImFontConfig config) {
    for (const os::Path& path : os::font_files()) {
        if (std::error_code ignored; std::filesystem::exists(path, ignored)) {
            // Latin, Greek and Cyrillic.
            static constexpr std::array<ImWchar, 3> ranges = {0x20, 0x52f, 0};
            atlas.AddFontFromFileTTF(path.string().c_str(), size, &config, ranges.data());
            return;
        }
    }
    config.SizePixels = size;
    atlas.AddFontDefault(&config);
}

Panels::Panels(const MaterialTable& materials, float scale) {
    ImGui::CreateContext();
    ImGuiIO& io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.SetClipboardTextFn = [](void*, const char* text) { set_clipboard(text); };
    io.GetClipboardTextFn = [](void*) {
        static std::string line;
        line = clean_text(clipboard());
        return line.erase(std::min(line.find('\n'), line.size())).c_str();
    };
    io.ConfigFlags |= ImGuiConfigFlags_NavEnableKeyboard;
    io.BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;
    set_style(scale);
    add_font(*io.Fonts, std::round(17 * scale));

    ImFontAtlas& fonts = *io.Fonts;
    const std::vector<const MaterialInfo*> offered = materials_on_offer(materials);
    icon_side_ = offered.size() > 1024 ? icon_side / 2 : icon_side;
    const int canvas = fonts.AddCustomRectRegular(canvas_side, canvas_side);
    for (std::size_t i = 0; i < offered.size(); ++i)
        fonts.AddCustomRectRegular(icon_side_, icon_side_);
    fonts.TexDesiredWidth = offered.size() > 512 ? 4096 : 2048;
    unsigned char* pixels = nullptr;
    int width = 0, height = 0;
    fonts.GetTexDataAsRGBA32(&pixels, &width, &height);
    atlas_ = Image(width, height);
    std::copy_n(reinterpret_cast<const Color*>(pixels), atlas_.pixels.size(),
                atlas_.pixels.begin());

    const auto corner_of_rectangle = [&](int index) {
        return glm::ivec2(fonts.GetCustomRectByIndex(index)->X,
                          fonts.GetCustomRectByIndex(index)->Y);
    };
    for (int next = canvas; const MaterialInfo* material : offered)
        paint(resized(karst::draw_icon(*material), icon_side_),
              icons_[std::string(material->plain_name())] = corner_of_rectangle(++next));
    canvas_ = corner_of_rectangle(canvas);
    has_changed_ = false;
}

void Panels::paint(const Image& picture, glm::ivec2 corner) {
    corner += canvas_;
    for (int y = 0; y < picture.height; ++y)
        std::copy_n(&picture.pixels[static_cast<std::size_t>(y) * picture.width], picture.width,
                    &atlas_.at(corner.x, corner.y + y));
    has_changed_ = true;
}

void Panels::begin(glm::vec2 size, double seconds, const Input* input, const Keystrokes& typed) {
    feed(input, typed);
    start_frame(size, seconds);
}

void Panels::begin(glm::vec2 size, double seconds, std::optional<glm::vec2> pointer, bool pressed,
                   float wheel, const Keystrokes& typed) {
    feed(nullptr, typed);
    ImGuiIO& io = ImGui::GetIO();
    if (pointer) io.MousePos = {pointer->x, pointer->y};
    io.MouseDown[0] = pressed;
    io.MouseWheel = wheel;
    start_frame(size, seconds);
}

const ImDrawData* Panels::end() {
    ImGui::Render();
    return ImGui::GetDrawData();
}

void Panels::draw_part(ImDrawList& list, glm::ivec2 corner, glm::ivec2 size, ImVec2 low,
                       ImVec2 high) const {
    const glm::vec2 whole(atlas_.width, atlas_.height),
        first = (glm::vec2(corner) + 0.5F) / whole,
        last = (glm::vec2(corner + size) - 0.5F) / whole;
    list.AddImage(ImGui::GetIO().Fonts->TexID, low, high, {first.x, first.y}, {last.x, last.y});
}

void Panels::draw_icon(ImDrawList& list, std::string_view name, ImVec2 centre, float radius) const {
    // One that a model has just brought has its icon from the next frame on.
    if (const auto found = icons_.find(name); found != icons_.end())
        draw_part(list, found->second, glm::ivec2(icon_side_),
                  {centre.x - radius, centre.y - radius}, {centre.x + radius, centre.y + radius});
}

void begin_page(const char* name, ImVec2 size) {
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    const float unit = ImGui::GetFontSize();
    ImGui::SetNextWindowPos({screen.x / 2, screen.y / 2}, ImGuiCond_Always, {0.5F, 0.5F});
    ImGui::SetNextWindowSize(
        {std::min(size.x * unit, screen.x * 0.98F), std::min(size.y * unit, screen.y * 0.96F)});
    ImGui::SetNextWindowBgAlpha(1);
    ImGui::Begin(name, nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove |
                     ImGuiWindowFlags_NoScrollWithMouse);
}

bool choice_button(const char* label, bool is_chosen, ImVec2 size) {
    ImGui::PushStyleColor(
        ImGuiCol_Button,
        ImGui::GetStyle().Colors[is_chosen ? ImGuiCol_ButtonActive : ImGuiCol_Button]);
    const bool is_pressed = ImGui::Button(label, size);
    ImGui::PopStyleColor();
    return is_pressed;
}

void begin_readout(const char* name, ImVec2 position, ImVec2 pivot) {
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    ImGui::SetNextWindowPos({screen.x * position.x, screen.y * position.y}, ImGuiCond_Always,
                            pivot);
    ImGui::Begin(name, nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_AlwaysAutoResize |
                     ImGuiWindowFlags_NoInputs | ImGuiWindowFlags_NoFocusOnAppearing);
}

void show_text(std::string_view text) {
    ImGui::TextUnformatted(text.data(), text.data() + text.size());
}

}  // namespace karst
