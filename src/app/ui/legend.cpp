#include "app/ui/legend.hpp"

#include <cmath>
#include <glm/vec2.hpp>

#include "app/effects/text_mesher.hpp"
#include "core/color.hpp"

namespace karst {
namespace {

/// Calls `visit` with each pixel that the rectangle reaches, and the part of it that is covered.
template <class Visit>
void for_each_covered(glm::vec4 edges, Visit visit) {
    const auto part = [](int pixel, float low, float high) {
        return std::min(static_cast<float>(pixel + 1), high) -
               std::max(static_cast<float>(pixel), low);
    };
    for (auto y = static_cast<int>(edges.y); static_cast<float>(y) < edges.w; ++y) {
        for (auto x = static_cast<int>(edges.x); static_cast<float>(x) < edges.z; ++x)
            visit(x, y, part(x, edges.x, edges.z) * part(y, edges.y, edges.w));
    }
}

}  // namespace

void draw_legend(Image& map, std::span<const LegendEntry> entries) {
    if (entries.empty()) return;
    const TextMesher text_mesher;
    std::vector<TextMesher::Line> lines;
    for (const LegendEntry& entry : entries) lines.push_back(text_mesher.set(entry.name));
    const float unit =
        std::max(std::floor(static_cast<float>(std::min(map.width, map.height)) / 48), 14.F);
    const glm::vec2 corner(unit / 2),
        end = corner +
              unit * glm::vec2(std::ranges::max(lines, {}, &TextMesher::Line::width).width + 2.3F,
                               1.25F * static_cast<float>(lines.size()) + 0.75F);
    if (end.x > static_cast<float>(map.width) / 2 || end.y > static_cast<float>(map.height)) return;

    const auto paint = [&](glm::vec4 edges, Color color, float strength) {
        for_each_covered(edges, [&](int x, int y, float part) {
            map.at(x, y) = blend(map.at(x, y), color, static_cast<int>(256 * part * strength));
        });
    };
    paint({corner, end}, {20, 24, 30}, 0.85F);
    for (std::size_t i = 0; i < lines.size(); ++i) {
        const glm::vec2 start =
                            corner + unit * glm::vec2(0.5F, 0.5F + 1.25F * static_cast<float>(i)),
                        text = start + glm::vec2(1.3F * unit, 0);
        paint({start, start + unit}, entries[i].color, 1);
        for (const glm::vec4 ink : lines[i].rectangles)
            paint(ink * unit + glm::vec4(text, text), {255, 255, 255}, 1);
    }
}

}  // namespace karst
