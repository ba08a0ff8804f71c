#include "game/lookouts.hpp"

#include <cmath>

#include "terrain/terrain_sampler.hpp"

namespace karst {
namespace {

constexpr std::size_t most_positions = 64;
constexpr auto ranges = std::to_array<double>(
    {20, 40, 80, 130, 200, 300, 420, 560, 750, 1000, 1250, 1500, 1800, 2200, 2700});
/// Clockwise from north, and not from a sine, which is not the same on every machine.
constexpr std::array<double, 16> easts = {0, 0.383,  0.707,  0.924,  1,  0.924,  0.707,  0.383,
                                          0, -0.383, -0.707, -0.924, -1, -0.924, -0.707, -0.383};

/// The middles of chunks, spread over the smallest of some squares that has enough.
std::vector<Vec3> allowed_positions(TerrainSampler& sampler, NodeId where) {
    std::vector<Vec3> allowed;
    for (int gap = 2; gap <= 32 && allowed.size() < most_positions; gap *= 4) {
        std::vector<Vec3> positions;
        ChunkBox{{-14, 0, -14}, {14, 0, 14}}.for_each([&](ChunkPos p) {
            positions.push_back(corner_of(origin_of({p.x * gap, 0, p.z * gap})) + chunk_edge / 2.0);
        });
        sampler.set(positions);
        const std::vector<double> holds = sampler.columns().at(where, 0);
        for (std::size_t i = 0; i < positions.size(); ++i) {
            if (holds[i] > 0) allowed.push_back(positions[i]);
        }
        if (allowed.size() >= most_positions / 8) break;
    }
    std::vector<Vec3> some;
    for (std::size_t i = 0; i < allowed.size();
         i += (allowed.size() + most_positions - 1) / most_positions)
        some.push_back(allowed[i]);
    return some;
}

/// `heights` are of the ground at each range.
double worth_of_view(double eye, std::span<const double> heights, double sea) {
    double worth = 0, skyline = -1;
    for (std::size_t i = 0; i < ranges.size(); ++i) {
        const double rise = std::max((std::max(heights[i], sea) - eye) / ranges[i], -1.0);
        if (rise > skyline) worth += heights[i] < sea ? 2.5 : 1;
        if (ranges[i] < 500) worth -= 12 * std::clamp(rise, -0.12, 1.0);
        skyline = std::max(skyline, rise);
    }
    return worth + 70 * std::min(skyline, 0.24);
}

}  // namespace

std::vector<Lookout> find_lookouts(const Recipe& recipe, NodeId where,
                                   const Unfinished& unfinished) {
    struct Scoring {
        std::optional<std::vector<Vec3>> allowed;
        std::size_t done = 0;
        std::vector<std::pair<double, Lookout>> scored;
    };
    // The views are long, and need no detail.
    const Tape distant = recipe.tape.with_coarse_tables(128);
    TerrainSampler sampler(recipe, distant, 1);
    auto& [allowed, done, scored] = unfinished.state<Scoring>();
    if (!allowed) allowed = allowed_positions(sampler, where);
    for (; done < allowed->size(); ++done, checkpoint()) {
        const Vec3 position = (*allowed)[done];
        std::vector<Vec3> positions = {position};
        for (std::size_t direction = 0; direction < easts.size(); ++direction) {
            for (const double range : ranges)
                positions.push_back(
                    position +
                    Vec3(easts[direction], 0, easts[(direction + 12) % easts.size()]) * range);
        }
        sampler.set(positions);
        const std::vector<double> heights = sampler.surface();
        const auto worth = [&](std::size_t direction) {
            return worth_of_view(heights[0] + 2,
                                 std::span(heights).subspan(
                                     1 + direction % easts.size() * ranges.size(), ranges.size()),
                                 recipe.sea ? recipe.sea->y + 1 : -HUGE_VAL);
        };
        for (std::size_t direction = 0; direction < easts.size() && std::isfinite(heights[0]);
             ++direction)
            scored.push_back({worth(direction + easts.size() - 1) + 1.3 * worth(direction) +
                                  worth(direction + 1),
                              {chunk_of(voxel_at(position)),
                               360.0 / easts.size() * static_cast<double>(direction)}});
    }
    std::ranges::stable_sort(scored, std::greater(), [](const auto& entry) { return entry.first; });
    std::vector<Lookout> best;
    for (std::size_t i = 0; i < std::min(scored.size(), most_positions); ++i)
        best.push_back(scored[i].second);
    return best;
}

}  // namespace karst
