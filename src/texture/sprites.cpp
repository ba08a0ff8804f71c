#include "texture/sprites.hpp"

#include <glm/common.hpp>

#include "texture/patterns.hpp"
#include "texture/tiling_noise.hpp"

namespace karst {
namespace {

using glm::vec3;
using glm::vec4;

/// Digits are the colour, from dark to nearly white; letters are the accent, from dark to light.
using Drawing = std::array<std::string_view, pattern_side>;

// clang-format off
constexpr Drawing torch = {
    "       4        ",
    "       45       ",
    "      455       ",
    "      5665      ",
    "     456754     ",
    "     467764     ",
    "     568865     ",
    "      6886      ",
    "      abba      ",
    "      aaaa      ",
    "       cb       ",
    "       cb       ",
    "       bb       ",
    "       cb       ",
    "       ca       ",
    "       ba       "};
constexpr Drawing crystal = {
    "       8        ",
    "      874       ",
    "      7643      ",
    "      7643      ",
    "      7543    8 ",
    "      7643   74 ",
    " 8    6543  753 ",
    " 74   7543  643 ",
    " 753  6532 7532 ",
    "  643 6432 642  ",
    "  653 54326532  ",
    "  6532543254 2  ",
    "   542542153    ",
    " 6 4324321432 6 ",
    " 5333232113215 2",
    "  3221211121132 "};
constexpr Drawing mushroom = {
    "                ",
    "                ",
    "                ",
    "                ",
    "                ",
    "    5665        ",
    "   568654       ",
    "  45655744      ",
    "  33333332      ",
    "     cb    565  ",
    "     cb   47554 ",
    "     cb   33332 ",
    "     cb     b   ",
    " 565 cb     c   ",
    "  b  cb    cb   ",
    "  c cbba   cb   "};
constexpr Drawing flower = {
    "                ",
    "                ",
    "                ",
    "                ",
    "      55        ",
    "     5775       ",
    "     4774   55  ",
    "      44   5785 ",
    "  55   b    44  ",
    " 5875  b    b   ",
    "  44   bc  b    ",
    "   b cb b  b    ",
    "    b bb  bc    ",
    "   cb  b  b     ",
    "     b b b      ",
    "      aaa       "};
// clang-format on

vec4 read(const Drawing& drawing, int x, int y, vec3 color, vec3 accent) {
    const char sign = drawing[y][x];
    if (sign == ' ') return {color, 0};
    if (sign >= 'a') return {accent * (0.45F + 0.35F * static_cast<float>(sign - 'a')), 1};
    const auto step = static_cast<float>(sign - '0');
    return {glm::mix(color * std::min(0.05F + 0.19F * step, 1.F), vec3(1),
                     std::max(step - 5, 0.F) * 0.16F),
            1};
}

}  // namespace

vec4 sprite_texel(Pattern pattern, int x, int y, vec3 color, vec3 accent) {
    const auto random = [](int column, int row, int salt) {
        return random_at(column, row, salt, pattern_side);
    };
    constexpr int last = pattern_side - 1;
    switch (pattern) {
        case Pattern::torch: return read(torch, x, y, color, accent);
        case Pattern::crystal: return read(crystal, x, y, color, accent);
        case Pattern::mushroom: return read(mushroom, x, y, color, accent);
        case Pattern::flower: return read(flower, x, y, color, accent);
        case Pattern::leaves: {
            const float leaf = 0.6F * random((x + y / 2 % 2) % pattern_side / 2, y / 2, 30) +
                               0.4F * random(x, y, 31);
            return {color * (0.95F + 0.6F * leaf), leaf > -0.22F ? 1 : 0};
        }
        case Pattern::pane: {
            if (x == 0 || y == 0 || x == last || y == last)
                return {color * (x == 0 || y == 0 ? 0.9F : 0.55F), 0.8};
            const bool glint = (x + y == 7 && x > 1 && y > 1) || (x + y == 10 && x > 3 && y > 3) ||
                               (x + y == 24 && x > 10 && y > 10);
            return {color * (glint ? 1.6F : 1), glint ? 0.45 : 0.08};
        }
        default: {
            // Blades fan out from the middle as they rise.
            const int up = last - y, blade = x - (x - pattern_side / 2) * up / 28;
            const float height = (blade % 2 == 0 ? 10.F : 4.F) + 4 * random(blade, 0, 32);
            return {color * (0.6F + 0.05F * static_cast<float>(up) + 0.2F * random(blade, 1, 33)),
                    blade > 1 && blade < last - 1 && static_cast<float>(up) < height ? 1 : 0};
        }
    }
}

}  // namespace karst
