#include "recipe/height_table.hpp"

#include <algorithm>
#include <cmath>

namespace karst {
namespace {

/// In samples, from the first.
double place_of(double metres, double spacing, int samples) {
    return std::clamp(metres / spacing - 0.5, 0.0, samples - 1.0);
}

/// From the second value to the third. Harmonic means for the slopes keep it between the two.
double curve(const std::array<double, 4>& v, double t) {
    const auto slope = [](double before, double after) {
        return before * after > 0 ? 2 * before * after / (before + after) : 0;
    };
    const double rise = v[2] - v[1], from = slope(v[1] - v[0], rise), to = slope(rise, v[3] - v[2]);
    const double value =
        v[1] + t * (from + t * (3 * rise - 2 * from - to + t * (from + to - 2 * rise)));
    return std::clamp(value, std::min(v[1], v[2]), std::max(v[1], v[2]));
}

}  // namespace

HeightPyramid::HeightPyramid(Heightmap heights) : map(std::move(heights)) {
    const auto reduce = [&](int width, int depth, int shift, const auto& range_at) {
        MipLevel level{((width - 1) >> shift) + 1};
        level.ranges.assign(static_cast<std::size_t>(level.width) * (((depth - 1) >> shift) + 1),
                            {INFINITY, -INFINITY});
        for (int z = 0; z < depth; ++z) {
            for (int x = 0; x < width; ++x) {
                const std::array<float, 2> part = range_at(static_cast<std::size_t>(z) * width + x);
                auto& whole =
                    level.ranges[static_cast<std::size_t>(z >> shift) * level.width + (x >> shift)];
                whole = {std::min(whole[0], part[0]), std::max(whole[1], part[1])};
            }
        }
        levels.push_back(std::move(level));
    };
    reduce(map.width, map.depth, first_shift, [&](std::size_t i) {
        return std::array{map.values[i], map.values[i]};
    });
    while (levels.back().ranges.size() > 1) {
        const MipLevel& last = levels.back();
        reduce(last.width, static_cast<int>(last.ranges.size()) / last.width, 1,
               [&](std::size_t i) { return last.ranges[i]; });
    }
}

void HeightTable::sample(const std::array<Operand, 3>& at, double* out, int count) const {
    const Heightmap& map = heights_->map;
    for (int i = 0; i < count; ++i) {
        const double x = place_of(at[0][i], scale_.x, map.width),
                     z = place_of(at[2][i], scale_.z, map.depth);
        const int column = static_cast<int>(x), row = static_cast<int>(z);
        std::array<double, 4> rows{};
        for (int k = 0; k < 4; ++k) {
            const float* line =
                &map.values[static_cast<std::size_t>(std::clamp(row + k - 1, 0, map.depth - 1)) *
                            map.width];
            const auto value = [&](int step) -> double {
                return metres_of(line[std::clamp(column + step, 0, map.width - 1)]);
            };
            rows[k] = curve({value(-1), value(0), value(1), value(2)}, x - column);
        }
        out[i] = curve(rows, z - row);
    }
}

Interval HeightTable::bounds(const std::array<Interval, 3>& box) const {
    const Heightmap& map = heights_->map;
    const auto samples = [](Interval metres, double spacing, int count) {
        return std::array{static_cast<int>(place_of(metres.low, spacing, count)),
                          static_cast<int>(std::ceil(place_of(metres.high, spacing, count)))};
    };
    const auto [west, east] = samples(box[0], scale_.x, map.width);
    const auto [north, south] = samples(box[2], scale_.z, map.depth);
    int shift = 0;
    while (std::max(east - west, south - north) >> shift > 8)
        shift = std::max(shift + 1, HeightPyramid::first_shift);
    Interval range{largest_value, -largest_value};
    for (std::size_t z = north >> shift; z <= static_cast<std::size_t>(south >> shift); ++z) {
        for (int x = west >> shift; x <= east >> shift; ++x) {
            const auto* level =
                shift == 0 ? nullptr : &heights_->levels[shift - HeightPyramid::first_shift];
            const auto [low, high] = level != nullptr ? level->ranges[z * level->width + x]
                                                      : std::array{map.values[z * map.width + x],
                                                                   map.values[z * map.width + x]};
            range = {std::min<double>(range.low, metres_of(low)),
                     std::max<double>(range.high, metres_of(high))};
        }
    }
    return range;
}

}  // namespace karst
