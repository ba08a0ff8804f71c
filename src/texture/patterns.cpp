#include "texture/patterns.hpp"

#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/vec2.hpp>

#include "texture/relief.hpp"
#include "texture/sprites.hpp"
#include "texture/tiling_noise.hpp"

namespace karst {
namespace {

using glm::vec2;
using glm::vec3;

vec2 centre_of(int x, int y) { return (vec2(x, y) + 0.5F) / float{pattern_side}; }
float random_at(int x, int y, int salt) { return karst::random_at(x, y, salt, pattern_side); }
float blotches(int x, int y, int cells, int salt) {
    return karst::patches(centre_of(x, y), cells, salt);
}

/// Measured in texels.
Pebble cobble_at(int x, int y, int cells, int salt) {
    const Pebble pebble = karst::pebble_at(centre_of(x, y), cells, salt);
    return {pebble.from_centre * float{pattern_side}, pebble.to_border * pattern_side, pebble.tone};
}

vec3 grass(int x, int y) {
    const float blades = 0.17F * random_at(x, y, 1) + 0.12F * random_at(x, (y + x % 2) / 2, 2) +
                         0.1F * blotches(x, y, 4, 3);
    return 1.F + blades * vec3(1.35, 1, 0.7);
}

float soil(int x, int y) {
    const float speck = random_at(x, y, 4);
    return 1 + 0.13F * random_at(x, y, 5) + 0.2F * blotches(x, y, 8, 6) +
           (speck > 0.93F   ? 0.45F
            : speck < -0.9F ? -0.28F
                            : 0);
}

float stone(int x, int y) {
    return 1 + 0.07F * random_at(x, y, 7) +
           0.13F * random_at((x + 5 * y) % pattern_side / 4, y, 8) + 0.14F * blotches(x, y, 4, 9);
}

/// The tone of a cut stone of `width` by `height` texels, at (`across`, `down`) within it. Its last
/// row and column are the joint, and its edges are worn.
float dressed(int across, int down, int width, int height, int x, int y) {
    const float grain = random_at(x, y, 26);
    if (across == width - 1 || down == height - 1) return 0.42F + 0.08F * grain;
    const bool lit = across == 0 || down == 0, shaded = across == width - 2 || down == height - 2;
    const float edge = lit && grain > -0.6F ? 0.2F : shaded && grain < 0.6F ? -0.18F : 0;
    return 1.1F + edge + 0.07F * grain + 0.16F * blotches(x, y, 4, 27);
}

float plaster(int x, int y) {
    return 1 + 0.025F * random_at(x, y, 46) + 0.06F * blotches(x, y, 4, 47);
}

/// Two shelves of `wood`, with spines in hues round the accent's.
vec3 book_texel(int x, int y, vec3 wood, vec3 accent) {
    const int down = y % 8, book = (x + 1) / 2;
    if (down == 0 || down == 7 || x == 0 || x == pattern_side - 1)
        return wood * (down == 7 ? 0.8F : 1);
    const float kind = random_at(book, y / 8, 48);
    if (down < (random_at(book, y / 8, 49) > 0 ? 2 : 3)) return wood * 0.12F;
    const vec3 cover = kind > 0.4F    ? vec3(accent.g, accent.b * 2, accent.r)
                       : kind > -0.1F ? accent
                       : kind > -0.6F ? vec3(accent.b, accent.r * 0.6F, accent.g)
                                      : wood * 1.1F;
    return cover * (x % 2 == 0 ? 0.65F : 1) * (down == 4 ? 1.7F : 1);
}

vec3 texel(Pattern pattern, int x, int y, vec3 color, vec3 accent) {
    const float grain = random_at(x, y, 10);
    switch (pattern) {
        case Pattern::plain: return color;
        case Pattern::grain: return color * (1 + 0.07F * grain + 0.04F * blotches(x, y, 4, 11));
        case Pattern::rock:
        case Pattern::cracks:
        case Pattern::scallops:
        case Pattern::ripples: {
            constexpr int step = Relief::side / pattern_side;
            return color * to_linear(relief_tone(pattern, x * step, y * step)) /
                   to_linear(Relief::grey);
        }
        case Pattern::grass: return color * grass(x, y);
        case Pattern::soil: return color * soil(x, y);
        case Pattern::stone: return color * stone(x, y);
        case Pattern::fringe: {
            const float below = static_cast<float>(y) -
                                (6.4F + 1.3F * random_at(x, 0, 12) + 1.2F * blotches(x, 0, 4, 13));
            return below < 0 ? accent * grass(x, y) * (below > -1 ? 0.8F : 1)
                             : color * soil(x, y) * (below < 1 ? 0.62F : 1);
        }
        case Pattern::ore: {
            const Pebble nugget = cobble_at(x, y, 3, 14);
            const float outside =
                glm::length(nugget.from_centre * vec2(0.8, 1.2)) - (1.35F + 0.6F * nugget.tone);
            return outside < 0 ? accent * (1 + 0.15F * grain - 0.25F * nugget.from_centre.y)
                               : color * stone(x, y) * (outside < 0.7F ? 0.72F : 1);
        }
        case Pattern::cobble: {
            const Pebble cobble = cobble_at(x, y, 3, 17);
            const float relief = -0.05F * (cobble.from_centre.x + cobble.from_centre.y);
            return color * (cobble.to_border < 0.8F
                                ? 0.5F + 0.08F * grain
                                : 1.12F + 0.22F * cobble.tone + relief + 0.08F * grain);
        }
        case Pattern::bricks: {
            const int along = (x + y / 4 % 2 * 4) % pattern_side;
            if (y % 4 == 3 || along % 8 == 7) return accent * (0.85F + 0.1F * grain);
            return color * (1 + 0.2F * random_at(along / 8, y / 4, 20) + 0.09F * grain +
                            (y % 4 == 0 ? 0.12F : 0));
        }
        case Pattern::planks: {
            const int along = (x + y / 4 * 5) % pattern_side;
            const float joint = y % 4 == 3 ? 0.55F : along == 0 ? 0.68F : 1.08F;
            return color * joint *
                   (1 + 0.12F * random_at(0, y / 4, 21) + 0.11F * random_at(along / 4, y, 22) +
                    0.03F * grain);
        }
        case Pattern::masonry: {
            const int along = (x + y / 8 * 8 + 3) % pattern_side;
            return color * dressed(along, y % 8, pattern_side, 8, x, y) *
                   (1 + 0.1F * random_at(0, y / 8, 23));
        }
        case Pattern::tiles:
            return color * dressed(x % 8, y % 8, 8, 8, x, y) *
                   (1 + 0.16F * random_at(x / 8, y / 8, 24));
        case Pattern::bark:
            return color * (1 + 0.22F * random_at(x, (y + 5 * x) % pattern_side / 6, 34) +
                            0.12F * random_at(x, 0, 35) + 0.06F * grain);
        case Pattern::rings: {
            const vec2 out = glm::abs(vec2(x, y) - 7.5F);
            const float radius = glm::mix(std::max(out.x, out.y), glm::length(out), 0.35F);
            if (std::max(out.x, out.y) > 7) return accent * (1 + 0.2F * grain);
            return color *
                   (1.02F + 0.05F * grain - (static_cast<int>(radius + 0.6F) % 3 == 0 ? 0.24F : 0));
        }
        case Pattern::thatch: {
            // Courses of straw, each ragged at its lower end, and shading the next.
            const int down = (y + (random_at(x, 0, 40) > 0.2F ? 1 : 0)) % 8;
            return color *
                   (0.72F + 0.07F * static_cast<float>(down) +
                    0.24F * random_at(x, (y + x * 3) % pattern_side / 4, 41) + 0.05F * grain);
        }
        case Pattern::shingles: {
            const int along = (x + y / 4 % 2 * 2) % pattern_side;
            const float edge = y % 4 == 0       ? 0.6F
                               : along % 4 == 3 ? 0.74F
                               : y % 4 == 3     ? 1.18F
                                                : 1.04F;
            return color * edge * (1 + 0.17F * random_at(along / 4, y / 4, 42) + 0.04F * grain);
        }
        case Pattern::plaster: return color * plaster(x, y);
        case Pattern::cloth:
            return color * (1 + ((x + y / 2 * 2) % 4 < 2 ? 0.06F : -0.06F) + 0.05F * grain);
        case Pattern::boards:
            return color * (x % 4 == 3 ? 0.66F : 1.06F) *
                   (1 + 0.1F * random_at(x / 4, 0, 43) +
                    0.09F * random_at(x, (y + 5 * x) % pattern_side / 5, 44));
        case Pattern::timber: {
            constexpr int last = pattern_side - 1;
            const bool is_beam = x % last == 0 || y % last == 0 || x == y || x == y + 1;
            return is_beam ? accent * (1 + 0.16F * grain)
                           : color * plaster(x, y) * (y == 1 || x + 1 == y ? 0.82F : 1);
        }
        case Pattern::books: return book_texel(x, y, color * (1 + 0.08F * grain), accent);
        case Pattern::polished: {
            constexpr int last = pattern_side - 1;
            return color * (x == last || y == last ? 0.72F
                            : x == 0 || y == 0
                                ? 1.14F
                                : 1 + 0.06F * blotches(x, y, 3, 45) + 0.015F * grain);
        }
        case Pattern::lava: {
            // Bright seams wind between cooler drifts.
            const float seam =
                std::abs(blotches(x, y, 3, 25) + 0.35F * blotches(x, y, 6, 28)) + 0.04F * grain;
            return seam < 0.2F ? color * vec3(1, 3.2F - 10 * std::max(seam, 0.F), 1)
                               : glm::mix(color, accent, glm::smoothstep(0.2F, 0.65F, seam));
        }
        default: return color;
    }
}

}  // namespace

bool uses_accent(Pattern pattern) {
    return pattern == Pattern::fringe || pattern == Pattern::ore || pattern == Pattern::bricks ||
           pattern == Pattern::rings || pattern == Pattern::timber || pattern == Pattern::books ||
           pattern == Pattern::lava || pattern >= Pattern::torch;
}

Image draw_pattern(const Surface& surface) {
    const vec3 color = to_linear(surface.color);
    const vec3 accent = surface.accent ? to_linear(*surface.accent) : color * 0.45F;
    Image image(pattern_side, pattern_side);
    for (int y = 0; y < pattern_side; ++y) {
        for (int x = 0; x < pattern_side; ++x) {
            const glm::vec4 linear =
                surface.pattern >= Pattern::leaves
                    ? sprite_texel(surface.pattern, x, y, color, accent)
                    : glm::vec4(texel(surface.pattern, x, y, color, accent), 1);
            image.at(x, y) = to_color(linear);
            image.at(x, y).a = static_cast<std::uint8_t>(linear.a * 255);
        }
    }
    return image;
}

}  // namespace karst
