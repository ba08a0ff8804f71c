#include "recipe/height_repair.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace karst {
namespace {

float at(const Heightmap& map, int x, int z) {
    return map.values[static_cast<std::size_t>(std::clamp(z, 0, map.depth - 1)) * map.width +
                      std::clamp(x, 0, map.width - 1)];
}

/// Each sample is the mean of those of four that have data.
Heightmap halved(const Heightmap& map) {
    Heightmap half{(map.width + 1) / 2, (map.depth + 1) / 2};
    for (int z = 0; z < half.depth; ++z) {
        for (int x = 0; x < half.width; ++x) {
            float sum = 0, count = 0;
            for (int i = 0; i < 4; ++i) {
                const float value = at(map, 2 * x + i % 2, 2 * z + i / 2);
                sum += std::isnan(value) ? 0 : value;
                count += std::isnan(value) ? 0.F : 1.F;
            }
            half.values.push_back(count > 0 ? sum / count : NAN);
        }
    }
    return half;
}

/// Averages along lines of `length` samples that lie `step` apart; each starts `across` after the
/// last. Near an end the window narrows, so that a slope stays as it is.
void blur(std::vector<float>& values, std::size_t lines, std::size_t across, std::size_t length,
          std::size_t step, std::size_t radius) {
    constexpr std::size_t at_once = 16;
    std::vector<std::array<double, at_once>> sums(length + 1);
    for (std::size_t first = 0; first < lines; first += at_once) {
        const std::size_t count = std::min(at_once, lines - first);
        float* start = &values[first * across];
        for (std::size_t i = 0; i < length; ++i) {
            for (std::size_t k = 0; k < count; ++k)
                sums[i + 1][k] = sums[i][k] + start[k * across + i * step];
        }
        for (std::size_t i = 0; i < length; ++i) {
            const std::size_t reach = std::min({radius, i, length - 1 - i});
            const double share = 1 / static_cast<double>(2 * reach + 1);
            for (std::size_t k = 0; k < count; ++k)
                start[k * across + i * step] =
                    static_cast<float>((sums[i + reach + 1][k] - sums[i - reach][k]) * share);
        }
    }
}

}  // namespace

void fill_voids(Heightmap& map) {
    std::vector<std::array<std::uint16_t, 2>> voids;
    for (std::size_t i = 0; i < map.values.size(); ++i) {
        if (std::isnan(map.values[i]))
            voids.push_back({static_cast<std::uint16_t>(i % map.width),
                             static_cast<std::uint16_t>(i / map.width)});
    }
    if (voids.empty()) return;
    // A coarser copy gives the rough shape, and a few rounds of averaging tie it to the rim.
    Heightmap half = halved(map);
    fill_voids(half);
    const auto own = [&](int x, int z) -> float& {
        return map.values[static_cast<std::size_t>(z) * map.width + x];
    };
    for (const auto [x, z] : voids) own(x, z) = at(half, x / 2, z / 2);
    for (int round = voids.size() > 1 << 20 ? 4 : 24; round > 0; --round) {
        for (const auto [x, z] : voids)
            own(x, z) = ((at(map, x - 1, z) + at(map, x + 1, z)) +
                         (at(map, x, z - 1) + at(map, x, z + 1))) /
                        4;
    }
}

void remove_terraces(Heightmap& map) {
    const std::vector<float> rounded = map.values;
    const auto width = static_cast<std::size_t>(map.width),
               depth = static_cast<std::size_t>(map.depth);
    for (const std::size_t radius : {24, 12, 6, 3, 1}) {
        blur(map.values, depth, width, width, 1, radius);
        blur(map.values, width, 1, depth, width, radius);
        for (std::size_t i = 0; i < rounded.size(); ++i)
            map.values[i] = std::min(std::max(map.values[i], rounded[i] - 0.5F), rounded[i] + 0.5F);
    }
}

}  // namespace karst
