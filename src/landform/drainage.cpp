#include "landform/drainage.hpp"

#include "core/profiler.hpp"

namespace karst {

Drainage::Drainage(DrainageSettings settings, std::size_t budget)
    : settings_(std::move(settings)),
      warp_(settings_.seed, settings_.spacing),
      valleys_(settings_, warp_),
      massifs_(
          budget / 3 * 2,
          [this](RegionKey key, Unfinished& unfinished) {
              const ProfileZone zone("erode a massif");
              return make_massif(settings_, warp_, valleys_, {key.x, key.z}, key.level, unfinished);
          }),
      tiles_(budget / 3, std::bind_front(&Drainage::make_tile, this)) {}

std::vector<double> Drainage::guess_heights(std::span<const double> x,
                                            std::span<const double> z) const {
    std::vector<glm::dvec2> positions;
    for (std::size_t i = 0; i < x.size(); ++i) positions.emplace_back(x[i], z[i]);
    Columns columns(settings_.tape);
    const std::vector<glm::vec2> uplifts = sample_uplift(settings_, columns, positions);
    std::vector<double> heights = columns.at(settings_.base, 0);
    for (std::size_t i = 0; i < heights.size(); ++i) {
        constexpr double limit = DrainageSettings::height_limit / 2;
        heights[i] = settings_.beds.plain(std::clamp(heights[i], -limit, limit));
        heights[i] += rise_of(
            static_cast<float>(heights[i]), static_cast<float>(settings_.spacing) / 6,
            channel_slope(2e4F, uplifts[i].x, static_cast<float>(settings_.talus)), uplifts[i].y);
    }
    return heights;
}

std::vector<Drainage::Patch> Drainage::patches_round(const LandTile& tile, int cells) const {
    // The warp never folds, so what lies within the tile's outline lies within that outline's
    // image.
    const auto [low, high] = tile.surroundings();
    const double cell = 1.0 * settings_.spacing / cells;
    const int points = static_cast<int>((high.x - low.x) / cell / 2) + 1;
    std::vector<glm::dvec2> outline;
    for (int i = 0; i <= points; ++i) {
        const glm::dvec2 at = low + (high - low) * (1.0 * i / points);
        outline.insert(outline.end(),
                       {{at.x, low.y}, {at.x, high.y}, {low.x, at.y}, {high.x, at.y}});
    }
    warp_.to_lattice(outline);
    glm::dvec2 least(largest_value), most(-largest_value);
    for (const glm::dvec2 point : outline) {
        least = glm::min(least, point / cell - (widest_swing + 2.0));
        most = glm::max(most, point / cell + (widest_swing + 3.0));
    }
    const glm::ivec2 first(glm::floor(least / (1.0 * cells))),
        last(glm::floor(most / (1.0 * cells)));
    std::vector<Patch> patches;
    for (int z = first.y; z <= last.y; ++z) {
        for (int x = first.x; x <= last.x; ++x) {
            const auto within = [&](glm::dvec2 node) {
                return glm::ivec2(
                    glm::clamp(node - glm::dvec2(x, z) * (1.0 * cells), 0.0, 1.0 * cells));
            };
            patches.push_back({{x, z, cells}, within(least), within(most)});
        }
    }
    return patches;
}

LandTile Drainage::make_tile(RegionKey key, Unfinished& unfinished) const {
    const ProfileZone zone("draw a tile of land");
    struct Drawing {
        Drawing(RegionKey its_key, double step) : tile(its_key, step) {}

        LandTile tile;
        std::size_t drawn = 0;  ///< Of its patches.
    };
    auto& [tile, drawn] = unfinished.state<Drawing>(key, step_of(key.level));
    // Near levels share the finest massifs, so that brooks are where they will be found. The rivers
    // and lakes of the main valleys are the same at every level.
    const int cells = massif_cells >> std::max(key.level - 1, 0);
    if (cells < 16) {
        tile.fill(std::bind_front(&Drainage::guess_heights, this));
    } else {
        for (const std::vector<Patch> patches = patches_round(tile, cells); drawn < patches.size();
             checkpoint()) {
            const Patch& patch = patches[drawn];
            tile.draw(*massifs_.at(patch.massif), patch.first, patch.end);
            ++drawn;
        }
    }
    tile.finish();
    return std::move(tile);
}

}  // namespace karst
