#include "app/effects/text_mesher.hpp"

#include <imgui.h>
#include <imgui_internal.h>

#include <algorithm>
#include <cmath>
#include <glm/vec2.hpp>

#include "app/ui/panels.hpp"

namespace karst {
namespace {

constexpr float line_pixels = 24;
constexpr unsigned char least_ink = 90;

}  // namespace

TextMesher::TextMesher() : atlas_(std::make_unique<ImFontAtlas>()) {
    ImFontConfig one_to_one;
    one_to_one.OversampleH = 1;
    add_font(*atlas_, line_pixels, one_to_one);
    atlas_->GetTexDataAsAlpha8(&coverage_, &width_, &height_);
}

TextMesher::~TextMesher() = default;

TextMesher::Line TextMesher::set(std::string_view text) const {
    Line line;
    const auto pixel = [](float part, int size) {
        return static_cast<int>(std::lround(part * static_cast<float>(size)));
    };
    for (const char *next = text.data(), *end = next + text.size(); next < end;) {
        unsigned code = 0;
        next += std::max(ImTextCharFromUtf8(&code, next, end), 1);
        const ImFontGlyph& glyph = *atlas_->Fonts[0]->FindGlyph(static_cast<ImWchar>(code));
        const int left = pixel(glyph.U0, width_), right = pixel(glyph.U1, width_),
                  top = pixel(glyph.V0, height_);
        const auto inked = [&](int x, int y) {
            return x < right && coverage_[y * width_ + x] >= least_ink;
        };
        for (int y = top; y < pixel(glyph.V1, height_); ++y) {
            for (int x = left; x < right; ++x) {
                const int first = x;
                while (inked(x, y)) ++x;
                if (x == first) continue;
                const glm::vec2 corner(std::round(line.width + glyph.X0), std::round(glyph.Y0));
                const glm::vec4 run = glm::vec4(first - left, y - top, x - left, y + 1 - top) +
                                      glm::vec4(corner, corner);
                // A run like the one above it makes that one taller.
                const auto above = std::ranges::find_if(line.rectangles, [&](glm::vec4 r) {
                    return r.x == run.x && r.z == run.z && r.w == run.y;
                });
                above != line.rectangles.end() ? void(above->w = run.w)
                                               : line.rectangles.push_back(run);
            }
        }
        line.width += glyph.AdvanceX;
    }
    for (glm::vec4& rectangle : line.rectangles) rectangle /= line_pixels;
    line.width /= line_pixels;
    return line;
}

}  // namespace karst
