#pragma once
#include <imgui.h>

#include <utility>
#include "input/input.hpp"
#include "voxel/material.hpp"

namespace karst {

/// A key that ImGui's text fields answer to.
struct EditingKey {
    ImGuiKey key;
    Control control;
    bool needs_ctrl;
};
[[nodiscard]] std::span<const EditingKey> editing_keys();

/// What is typed into a text field in one frame: the text, and then the key.
struct Keystrokes {
    std::string text;
    std::optional<ImGuiKey> key;
    bool ctrl = false, shift = false;
};

/// Dear ImGui's context: its look, its one texture, and its input. There is one at a time.
class Panels {
public:
    /// `scale` is 1 for a screen 720 units high.
    Panels(const MaterialTable& materials, float scale);
    ~Panels() { ImGui::DestroyContext(); }
    Panels(const Panels&) = delete;
    Panels& operator=(const Panels&) = delete;

    static constexpr int canvas_side = 512;

    /// The fonts, an icon for each material on offer, and a canvas for pictures.
    [[nodiscard]] const Image& atlas() const { return atlas_; }
    /// Null unless the canvas has been painted since the last call.
    [[nodiscard]] const Image* take_changed_atlas() {
        return std::exchange(has_changed_, false) ? &atlas_ : nullptr;
    }
    /// The picture must fit on the canvas from that corner.
    void paint(const Image& picture, glm::ivec2 corner = {});
    /// Draws that part of the canvas between `low` and `high`.
    void draw_canvas(ImDrawList& list, glm::ivec2 corner, glm::ivec2 size, ImVec2 low,
                     ImVec2 high) const {
        draw_part(list, canvas_ + corner, size, low, high);
    }

    /// Starts a frame. With no `input`, the panels only show.
    static void begin(glm::vec2 size, double seconds, const Input* input,
                      const Keystrokes& typed = {});
    /// The same with a pointer of the caller's own, and turns of the wheel.
    static void begin(glm::vec2 size, double seconds, std::optional<glm::vec2> pointer,
                      bool pressed, float wheel, const Keystrokes& typed = {});
    [[nodiscard]] static const ImDrawData* end();

    /// By the material's plain name.
    void draw_icon(ImDrawList& list, std::string_view name, ImVec2 centre, float radius) const;

private:
    void draw_part(ImDrawList& list, glm::ivec2 corner, glm::ivec2 size, ImVec2 low,
                   ImVec2 high) const;

    Image atlas_;
    std::map<std::string, glm::ivec2, std::less<>> icons_;  ///< Their corners in the atlas.
    glm::ivec2 canvas_{};
    int icon_side_;
    bool has_changed_ = false;
};

/// The panels' own, `size` pixels high.
void add_font(ImFontAtlas& atlas, float size, ImFontConfig config = {});

/// Begins a bare panel that fits its contents, with `pivot` of it at `position` of the screen; both
/// run from 0 to 1. End it with ImGui::End.
void begin_readout(const char* name, ImVec2 position, ImVec2 pivot);

/// Begins a panel of that many font sizes, in the middle of the screen. End it with ImGui::End.
void begin_page(const char* name, ImVec2 size);
/// A button that shows whether it is the one chosen.
bool choice_button(const char* label, bool is_chosen, ImVec2 size = {});
/// Shows text as it is; ImGui's own functions would read it as a format.
void show_text(std::string_view text);

}  // namespace karst
