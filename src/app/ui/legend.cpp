#include "app/ui/legend.hpp"

#include <fmt/core.h>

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

constexpr Color paper_shade{20, 24, 30}, white_ink{255, 255, 255};

void paint(Image& map, glm::vec4 edges, Color color, float strength) {
    const glm::vec2 size(map.width, map.height);
    for_each_covered(
        glm::clamp(edges, glm::vec4(0), glm::vec4(size, size)), [&](int x, int y, float part) {
            map.at(x, y) = blend(map.at(x, y), color, static_cast<int>(256 * part * strength));
        });
}

/// Pixels to a line of text.
float text_size_for(const Image& map) {
    return std::max(std::floor(static_cast<float>(std::min(map.width, map.height)) / 48), 14.F);
}

void write(Image& map, const TextMesher::Line& line, glm::vec2 start, float size) {
    for (const glm::vec4 ink : line.rectangles)
        paint(map, ink * size + glm::vec4(start, start), white_ink, 1);
}

/// On a dark patch. `anchor` is the place in that, from 0 to 1 each way, that lies at `at`.
void label(Image& map, const TextMesher::Line& line, glm::vec2 at, glm::vec2 anchor, float size) {
    const glm::vec2 extent(line.width * size + 4, size), start = glm::floor(at - extent * anchor);
    paint(map, {start, start + extent}, paper_shade, 0.7F);
    write(map, line, start + glm::vec2(2, 0), size);
}

}  // namespace

void draw_legend(Image& map, std::span<const LegendEntry> entries) {
    if (entries.empty()) return;
    const TextMesher text_mesher;
    std::vector<TextMesher::Line> lines;
    for (const LegendEntry& entry : entries) lines.push_back(text_mesher.set(entry.name));
    const float unit = text_size_for(map);
    const glm::vec2 corner(unit / 2),
        end = corner +
              unit * glm::vec2(std::ranges::max(lines, {}, &TextMesher::Line::width).width + 2.3F,
                               1.25F * static_cast<float>(lines.size()) + 0.75F);
    if (end.x > static_cast<float>(map.width) / 2 || end.y > static_cast<float>(map.height)) return;

    paint(map, {corner, end}, paper_shade, 0.85F);
    for (std::size_t i = 0; i < lines.size(); ++i) {
        const glm::vec2 start =
                            corner + unit * glm::vec2(0.5F, 0.5F + 1.25F * static_cast<float>(i)),
                        text = start + glm::vec2(1.3F * unit, 0);
        paint(map, {start, start + unit}, entries[i].color, 1);
        write(map, lines[i], text, unit);
    }
}

void draw_grid(Image& map, VoxelPos corner, int scale) {
    const TextMesher text_mesher;
    const float size = text_size_for(map) * 0.85F;
    const glm::vec2 end(map.width, map.height);
    // The least of 1, 2, 5, 10 and so on that leaves room for the numbers.
    const double room =
        (text_mesher.set(fmt::format("x -{}", std::abs(corner.x) + map.width * scale)).width +
         1.5) *
        size * scale;
    std::int64_t metres = 1, bar = 1;
    for (int i = 0; static_cast<double>(metres) < room; ++i) {
        metres = i % 3 == 1 ? metres / 2 * 5 : metres * 2;
        if (2 * metres <= std::int64_t{map.width} * scale) bar = metres;
    }
    for (const int axis : {0, 1}) {
        const std::int64_t first = corner[2 * axis];
        for (std::int64_t at = first + (metres - first % metres) % metres;
             at < first + std::int64_t{axis == 0 ? map.width : map.height} * scale; at += metres) {
            const float pixel =
                std::floor(static_cast<float>(at - first) / static_cast<float>(scale));
            paint(map,
                  axis == 0 ? glm::vec4(pixel, 0, pixel + 1, end.y)
                            : glm::vec4(0, pixel, end.x, pixel + 1),
                  white_ink, 0.35F);
            const TextMesher::Line line =
                text_mesher.set(fmt::format("{} {}", axis == 0 ? 'x' : 'z', at));
            const float margin = axis == 0 ? line.width * size / 2 + 2 : 1.5F * size;
            if (pixel >= margin && pixel + margin <= end[axis])
                label(map, line, axis == 0 ? glm::vec2(pixel, end.y) : glm::vec2(end.x, pixel),
                      axis == 0 ? glm::vec2(0.5F, 1) : glm::vec2(1, 0.5F), size);
        }
    }
    const glm::vec2 start(size / 2, end.y - 2 * size),
        far = start + glm::vec2(static_cast<float>(bar) / static_cast<float>(scale), size / 4);
    paint(map, {start - 1.F, far + 1.F}, paper_shade, 1);
    paint(map, {start, far}, white_ink, 1);
    label(map,
          text_mesher.set(bar < 1000 ? fmt::format("{} m", bar) : fmt::format("{} km", bar / 1000)),
          start - 1.F, {0, 1}, size);
}

Image contact_sheet(std::span<const Image> maps, std::span<const std::string> captions) {
    constexpr int gap = 3;
    const int width = maps[0].width + gap, height = maps[0].height + gap,
              count = static_cast<int>(maps.size());
    const int columns =
        std::clamp(static_cast<int>(std::ceil(std::sqrt(1.0 * count * height / width))), 1, count);
    Image sheet(columns * width + gap, (count + columns - 1) / columns * height + gap);
    std::ranges::fill(sheet.pixels, paper_shade);
    const TextMesher text_mesher;
    for (int i = 0; i < count; ++i) {
        Image map = maps[i];
        label(map, text_mesher.set(captions[i]), {0, 0}, {0, 0}, text_size_for(map));
        for (int y = 0; y < map.height; ++y)
            std::copy_n(&map.at(0, y), map.width,
                        &sheet.at(gap + i % columns * width, gap + i / columns * height + y));
    }
    return sheet;
}

}  // namespace karst
