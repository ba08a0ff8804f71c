#pragma once
#include <imgui.h>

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

    /// The fonts, and an icon for each side of each material.
    [[nodiscard]] const Image& atlas() const { return atlas_; }

    /// Starts a frame. With no `input`, the panels only show.
    static void begin(glm::vec2 size, double seconds, const Input* input,
                      const Keystrokes& typed = {});
    /// The same with a pointer of the caller's own, and turns of the wheel.
    static void begin(glm::vec2 size, double seconds, std::optional<glm::vec2> pointer,
                      bool pressed, float wheel, const Keystrokes& typed = {});
    [[nodiscard]] static const ImDrawData* end();

    /// Draws a material as a small cube.
    void draw_block(ImDrawList& list, Material material, ImVec2 centre, float radius) const;

private:
    Image atlas_;
    std::vector<int> icons_;     ///< For each material, the atlas rectangles of its top and side.
    std::vector<bool> is_flat_;  ///< By material: a plant is shown as its picture alone.
};

/// The panels' own, `size` pixels high.
void add_font(ImFontAtlas& atlas, float size, ImFontConfig config = {});

/// Begins a bare panel that fits its contents, with `pivot` of it at `position` of the screen; both
/// run from 0 to 1. End it with ImGui::End.
void begin_readout(const char* name, ImVec2 position, ImVec2 pivot);

/// Shows text as it is; ImGui's own functions would read it as a format.
void show_text(std::string_view text);

}  // namespace karst
