#include "landform/drainage.hpp"

#include "core/profiler.hpp"

namespace karst {

Drainage::Drainage(DrainageSettings settings, std::size_t budget)
    : settings_(std::move(settings)),
      warp_(settings_.seed, settings_.spacing),
      valleys_(settings_, warp_),
      massifs_(budget,
               [this](RegionKey key) {
                   const ProfileZone zone("erode a massif");
                   return Massif(settings_, warp_, valleys_, {key.x, key.z}, key.level);
               }),
      tiles_(budget, [this](RegionKey key) { return make_tile(key); }) {}

std::vector<double> Drainage::guess_heights(std::span<const double> x,
                                            std::span<const double> z) const {
    std::vector<LandNode> nodes(x.size());
    for (std::size_t i = 0; i < nodes.size(); ++i) nodes[i].position = {x[i], z[i]};
    Columns columns(settings_.tape);
    sample_uplift(settings_, columns, nodes);
    std::vector<double> heights = columns.at(settings_.base, 0);
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        constexpr double limit = DrainageSettings::height_limit / 2;
        heights[i] = settings_.beds.plain(std::clamp(heights[i], -limit, limit));
        heights[i] += settings_.rise(heights[i], settings_.spacing / 6.0, 2e4, nodes[i].uplift,
                                     nodes[i].summit);
    }
    return heights;
}

LandTile Drainage::make_tile(RegionKey key) const {
    const ProfileZone zone("draw a tile of land");
    LandTile tile(key, step_of(key.level));
    // Near levels share the finest massifs, so that streams are where they will be found.
    const int cells = massif_cells >> std::max(key.level - 2, 0);
    if (cells < 16) {
        tile.fill(std::bind_front(&Drainage::guess_heights, this));
        tile.finish();
        return tile;
    }
    // The warp never folds, so what lies within the tile's outline lies within that outline's
    // image.
    const auto [low, high] = tile.surroundings();
    const double cell = 1.0 * settings_.spacing / cells;
    const int points = static_cast<int>((high.x - low.x) / cell) + 1;
    glm::dvec2 least(largest_value), most(-largest_value);
    for (int i = 0; i <= points; ++i) {
        const glm::dvec2 at = low + (high - low) * (1.0 * i / points);
        for (const glm::dvec2 point :
             {glm::dvec2(at.x, low.y), {at.x, high.y}, {low.x, at.y}, {high.x, at.y}}) {
            const glm::dvec2 node = warp_.to_lattice(point) / cell;
            least = glm::min(least, node - 2.0);
            most = glm::max(most, node + 3.0);
        }
    }
    const glm::ivec2 first(glm::floor(least / (1.0 * cells))),
        last(glm::floor(most / (1.0 * cells)));
    for (int z = first.y; z <= last.y; ++z) {
        for (int x = first.x; x <= last.x; ++x) {
            const auto within = [&](glm::dvec2 node) {
                return glm::ivec2(
                    glm::clamp(node - glm::dvec2(x, z) * (1.0 * cells), 0.0, 1.0 * cells));
            };
            tile.draw(*massifs_.at({x, z, cells}), within(least), within(most));
        }
    }
    tile.finish();
    return tile;
}

}  // namespace karst
