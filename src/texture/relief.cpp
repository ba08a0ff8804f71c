#include "texture/relief.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/gtc/constants.hpp>
#include <mutex>

#include "core/checkpoint.hpp"
#include "texture/patterns.hpp"
#include "texture/tiling_noise.hpp"

namespace karst {
namespace {

using glm::vec2;

struct Sample {
    float height;  ///< Metres.
    float tone;    ///< Round 1.
};

float fractal(vec2 p, int cells, int octaves, int salt) {
    float sum = 0, weight = 1;
    for (int i = 0; i < octaves; ++i, cells *= 2, weight *= 0.55F)
        sum += weight * patches(p, cells, salt + i);
    return sum;
}

Sample sample(Pattern pattern, vec2 p) {
    if (pattern == Pattern::plain) return {0, 1};
    const vec2 warp(patches(p, 4, 30), patches(p, 4, 31));
    switch (pattern) {
        case Pattern::scallops: {
            // Shallow bowls that meet in crests, as melting leaves them.
            const Pebble bowl = pebble_at(p + 0.025F * warp, 4, 32);
            const float out = glm::length(bowl.from_centre) * 4,
                        crest = std::exp(-bowl.to_border * 70);
            return {0.2F * out * out - 0.012F * crest + 0.0015F * fractal(p, 16, 2, 35),
                    1 + 0.1F * bowl.tone + 0.3F * crest};
        }
        case Pattern::ripples: {
            const float wave = std::sin(glm::two_pi<float>() * (11 * p.y + 2 * p.x + 0.9F * warp.x +
                                                                0.35F * patches(p, 8, 38)));
            return {0.018F * wave * (1 + 0.5F * warp.y) + 0.001F * patches(p, 128, 39),
                    1 + 0.07F * wave + 0.1F * patches(p, 128, 39)};
        }
        case Pattern::cracks: {
            // A sheet with pale fractures of two sizes, and trapped bubbles.
            const vec2 jagged = p + 0.03F * warp + 0.004F * fractal(p, 16, 3, 62);
            const float wide = std::exp(-pebble_at(jagged, 2, 65).to_border * 170) *
                               glm::smoothstep(-0.7F, 0.4F, warp.x);
            const float fine = std::exp(-pebble_at(jagged, 5, 68).to_border * 240) *
                               glm::smoothstep(-0.1F, 0.7F, warp.y);
            const float bubbles = glm::smoothstep(0.8F, 1.F, patches(p, 128, 71)) *
                                  glm::smoothstep(0.F, 0.6F, patches(p, 8, 72));
            return {0.012F * fractal(p, 4, 3, 73) - 0.003F * wide,
                    0.85F + 0.15F * fractal(p, 4, 4, 76) + 1.5F * wide + 0.9F * fine + bubbles};
        }
        case Pattern::flowstone: {
            // Runnels down the rock, crossed by the small terraces that a film of water leaves.
            const float runnels = patches({p.x * 4 + 0.04F * warp.x, p.y}, 8, 80) +
                                  0.5F * patches({p.x * 8, p.y}, 8, 81);
            const float terraces = std::sin(
                glm::two_pi<float>() * (26 * p.y + 1.6F * patches(p, 8, 82) + 0.45F * runnels));
            return {0.028F * runnels + 0.004F * terraces * std::max(0.4F + warp.y, 0.F) +
                        0.003F * fractal(p, 32, 2, 83),
                    0.95F + 0.16F * runnels + 0.025F * terraces +
                        0.12F * patches({p.x, p.y * 4}, 4, 85)};
        }
        case Pattern::grass: {
            // Cushions of moss and low bushes, with dark gaps between them.
            const Pebble bush = pebble_at(p + 0.04F * warp + 0.012F * fractal(p, 32, 2, 86), 7, 88);
            const float bulge = 1 - std::exp(-bush.to_border * 45),
                        leaves = patches(p, 64, 91) + 0.7F * patches(p, 128, 92);
            return {0.04F * bulge + 0.016F * leaves,
                    (0.8F + bulge * (0.26F + 0.22F * bush.tone)) * (1 + 0.42F * leaves)};
        }
        case Pattern::cobble: {
            const Pebble stone = pebble_at(p, 12, 40);
            const float bulge = 1 - std::exp(-stone.to_border * 60);
            return {0.06F * bulge, 0.45F + bulge * (0.7F + 0.3F * stone.tone)};
        }
        case Pattern::rock:
        case Pattern::stone:
        case Pattern::ore: {
            const float rough = fractal(p, 4, 6, 43),
                        pits = std::min(
                            glm::length(pebble_at(p + 0.02F * warp, 10, 50).from_centre) * 14, 1.F);
            const float crack =
                std::exp(-pebble_at(p + 0.05F * warp + 0.008F * rough, 3, 53).to_border * 130) *
                glm::smoothstep(-0.2F, 0.5F, warp.y);
            return {0.075F * rough + 0.035F * pits * pits - 0.025F * crack,
                    (0.92F + 0.17F * rough + 0.14F * pits) * (1 - 0.45F * crack)};
        }
        default: {
            const float rough = fractal(p, 8, 5, 56);
            return {0.012F * rough, 1 + 0.07F * rough + 0.06F * patches(p, 128, 61)};
        }
    }
}

Sample sample_at(Pattern pattern, int x, int y) {
    return sample(pattern, (vec2(x, y) + 0.5F) / float{Relief::side});
}

Color tone_of(Sample sample) {
    const std::uint8_t tone = to_srgb(to_linear(Relief::grey).r * sample.tone);
    return {tone, tone, tone};
}

/// Makes one pattern's a row at a time, on whichever threads ask for it.
class ReliefMaker {
public:
    /// Returns whether it is whole.
    bool advance(Pattern pattern) {
        constexpr int side = Relief::side;
        const std::lock_guard lock(mutex_);
        if (steps_ == 2 * side) return true;
        if (steps_ == 0) relief = {{side, side}, {side, side}};
        for (int x = 0; x < side; ++x)
            steps_ < side ? samples_.push_back(sample_at(pattern, x, steps_))
                          : shade(x, steps_ - side);
        if (++steps_ == 2 * side) samples_ = std::vector<Sample>();
        return steps_ == 2 * side;
    }

    Relief relief;

private:
    void shade(int x, int y) {
        constexpr int side = Relief::side;
        const auto at = [&](int i, int j) {
            return samples_[(j + side) % side * side + (i + side) % side];
        };
        const vec2 slope = vec2(at(x + 1, y).height - at(x - 1, y).height,
                                at(x, y + 1).height - at(x, y - 1).height) *
                           (side / 8.F);
        relief.tone.at(x, y) = tone_of(at(x, y));
        relief.slopes.at(x, y) = to_color({slope / 4.F + 0.5F, 0.4F + 3 * at(x, y).height});
    }

    std::mutex mutex_;
    std::vector<Sample> samples_;
    int steps_ = 0;  ///< Rows sampled, and then rows shaded.
};

ReliefMaker& maker_of(Pattern pattern) {
    static std::array<ReliefMaker, pattern_names.size()> makers;
    return makers[static_cast<std::size_t>(pattern)];
}

}  // namespace

Color relief_tone(Pattern pattern, int x, int y) { return tone_of(sample_at(pattern, x, y)); }

const Relief& relief_of(Pattern pattern) {
    while (!maker_of(pattern).advance(pattern)) continue;
    return maker_of(pattern).relief;
}

void prepare_reliefs(const MaterialTable& materials) {
    for (const MaterialInfo& material : materials) {
        if (material.shape != Shape::smooth) continue;
        for (const Surface* surface : {&material.top, &material.side, &material.bottom}) {
            const Pattern pattern = surface->picture ? Pattern::plain : surface->pattern;
            while (!maker_of(pattern).advance(pattern)) checkpoint();
        }
    }
}

}  // namespace karst
