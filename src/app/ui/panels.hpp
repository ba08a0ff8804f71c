#pragma once
#include <SDL_scancode.h>
#include <imgui.h>

#include "desktop/input.hpp"
#include "voxel/material.hpp"

namespace karst {

/// Those that ImGui's text fields answer to. The letters are its shortcuts, with Ctrl.
inline constexpr auto editing_keys =
    std::to_array<std::pair<ImGuiKey, SDL_Scancode>>({{ImGuiKey_Enter, SDL_SCANCODE_RETURN},
                                                      {ImGuiKey_Enter, SDL_SCANCODE_KP_ENTER},
                                                      {ImGuiKey_LeftArrow, SDL_SCANCODE_LEFT},
                                                      {ImGuiKey_RightArrow, SDL_SCANCODE_RIGHT},
                                                      {ImGuiKey_UpArrow, SDL_SCANCODE_UP},
                                                      {ImGuiKey_DownArrow, SDL_SCANCODE_DOWN},
                                                      {ImGuiKey_Home, SDL_SCANCODE_HOME},
                                                      {ImGuiKey_End, SDL_SCANCODE_END},
                                                      {ImGuiKey_Backspace, SDL_SCANCODE_BACKSPACE},
                                                      {ImGuiKey_Delete, SDL_SCANCODE_DELETE},
                                                      {ImGuiKey_A, SDL_SCANCODE_A},
                                                      {ImGuiKey_C, SDL_SCANCODE_C},
                                                      {ImGuiKey_V, SDL_SCANCODE_V},
                                                      {ImGuiKey_X, SDL_SCANCODE_X},
                                                      {ImGuiKey_Z, SDL_SCANCODE_Z}});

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
