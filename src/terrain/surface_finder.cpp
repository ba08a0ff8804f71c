#include "terrain/surface_finder.hpp"

#include <numeric>

namespace karst {
namespace {

/// Voxels that are sampled at once.
constexpr int search_window = 64;

}  // namespace

std::optional<std::int32_t> SurfaceFinder::ceiling(std::optional<std::size_t> column) {
    const auto is_open_from = [&](std::int64_t y) {
        return sampler_.columns()
                   .over(recipe_.ground, column, static_cast<std::int32_t>(y), world_limit)
                   .high <= 0;
    };
    if (!is_open_from(world_limit)) return std::nullopt;
    std::int64_t unproved = -world_limit, open = world_limit;
    while (open - unproved > 1) {
        const std::int64_t middle = std::midpoint(unproved, open);
        (is_open_from(middle) ? open : unproved) = middle;
    }
    return static_cast<std::int32_t>(unproved);
}

std::optional<std::int32_t> SurfaceFinder::highest_ground(std::size_t column, std::int32_t from) {
    Columns& columns = sampler_.columns();
    std::int64_t y = from, stride = search_window / 2;
    for (int searched = 0; y >= -world_limit && searched < max_searched;) {
        const auto low =
            static_cast<std::int32_t>(std::max<std::int64_t>(y - stride + 1, -world_limit));
        if (columns.over(recipe_.ground, column, low, static_cast<std::int32_t>(y)).high <= 0) {
            y = low - 1;
            stride *= 2;
        } else if (stride > search_window / 2) {
            stride /= 2;
        } else {
            y -= search_window;
            const Operand ground =
                columns.up(recipe_.ground, column, static_cast<std::int32_t>(y + 1), search_window);
            for (int i = search_window - 1; i >= 0; --i) {
                if (ground[i] > 0) return static_cast<std::int32_t>(y + 1 + i);
            }
            searched += search_window;
        }
    }
    return std::nullopt;
}

int SurfaceFinder::depth_under_open(std::size_t column, std::int32_t top) {
    const Operand solid = sampler_.columns().up(recipe_.solid, column, top + 1, Layer::max_depth);
    int depth = 1;
    while (depth <= Layer::max_depth && solid[depth - 1] > 0) ++depth;
    return depth;
}

std::vector<double> SurfaceFinder::crossings(std::vector<double> low) {
    Columns& columns = sampler_.columns();
    const auto raised = [&](double by) {
        std::vector<double> heights = low;
        for (double& y : heights) y += by;
        return columns.at(recipe_.ground, heights);
    };
    std::vector<double> inner = raised(0), outer = raised(1);
    // Where a lode of air lies over the top voxel, the density has no crossing there.
    for (std::size_t i = 0; i < low.size(); ++i) {
        if (outer[i] > 0) outer[i] = -(inner[i] = HUGE_VAL);
    }
    double gap = 1;
    for (int round = 0; round < 4; ++round) {
        const std::vector<double> middle = raised(gap /= 2);
        for (std::size_t i = 0; i < low.size(); ++i) {
            if (inner[i] == HUGE_VAL) continue;
            (middle[i] > 0 ? inner : outer)[i] = middle[i];
            low[i] += middle[i] > 0 ? gap : 0;
        }
    }
    for (std::size_t i = 0; i < low.size(); ++i)
        low[i] += inner[i] == HUGE_VAL ? 0.5 : gap * (inner[i] / (inner[i] - outer[i]));
    return low;
}

void SurfaceFinder::add_rivers(const Waters& waters, std::span<ColumnSurface> found) {
    Columns& columns = sampler_.columns();
    std::vector<double> open;  // The centre of the first voxel over the ground.
    for (const ColumnSurface& surface : found)
        open.push_back(std::ceil(surface.height.value_or(0) - 0.5) + 0.5);
    // A river's mouth has its bed under the sea's level.
    const std::vector<double> rivers = columns.at(waters.river, 0);
    for (std::size_t i = 0; i < found.size(); ++i) {
        if (found[i].water) open[i] = std::max(open[i], std::ceil(rivers[i]) - 0.5);
    }
    const std::vector<double> levels = columns.at(waters.level, open),
                              east = columns.at(waters.current[0], open),
                              south = columns.at(waters.current[1], open);
    for (std::size_t i = 0; i < found.size(); ++i) {
        if (!found[i].height || levels[i] <= open[i] - 0.5) continue;
        found[i].water = std::max(found[i].water.value_or(-HUGE_VAL), drawn_level(levels[i]));
        if (east[i] != 0 || south[i] != 0) found[i].current = {east[i], south[i]};
    }
}

std::vector<Material> SurfaceFinder::materials_under(std::span<const glm::dvec2> places,
                                                     std::span<const ColumnSurface> found,
                                                     int depth) {
    std::vector<Vec3> points;
    std::vector<double> open_faces;
    for (std::size_t i = 0; i < places.size(); ++i) {
        points.emplace_back(places[i].x, 0, places[i].y);
        open_faces.push_back(std::ceil(found[i].height.value_or(0) - 0.5));
    }
    sampler_.set(points);
    return sampler_.materials(open_faces, std::vector<double>(places.size(), depth + 1));
}

std::vector<ColumnSurface> SurfaceFinder::find(std::span<const glm::dvec2> places) {
    std::vector<ColumnSurface> found(places.size());
    if (places.empty()) return found;
    Columns& columns = sampler_.columns();
    std::vector<Vec3> points;
    for (const glm::dvec2 place : places) points.emplace_back(place.x, 0, place.y);
    sampler_.set(points);

    std::vector<double> greatest(places.size());
    for (std::size_t biome = 0; biome < recipe_.biomes.size(); ++biome) {
        const std::vector<double> shares = columns.at(recipe_.biomes[biome].share, 0);
        for (std::size_t i = 0; i < shares.size(); ++i) {
            if (shares[i] > greatest[i])
                std::tie(greatest[i], found[i].biome) = std::pair(shares[i], biome);
        }
    }

    const std::optional<std::int32_t> shared_ceiling = ceiling(std::nullopt);
    std::vector<std::optional<std::int32_t>> tops;
    for (std::size_t i = 0; i < places.size(); ++i)
        tops.push_back(shared_ceiling ? shared_ceiling : ceiling(i));
    std::vector<std::size_t> pending(places.size());
    std::iota(pending.begin(), pending.end(), 0);
    // A layer or a lode of air may have taken the top voxel, and the search then goes on below it.
    for (int round = 0; round < max_searched && !pending.empty(); ++round) {
        std::vector<double> centres, open_faces, depths;
        for (std::size_t n = 0; n < pending.size(); ++n) {
            std::optional<std::int32_t>& top = tops[pending[n]];
            if (top) top = highest_ground(n, *top);
            centres.push_back(top.value_or(0) + 0.5);
        }
        const std::vector<double> heights = crossings(centres);
        for (double& y : centres) ++y;
        const std::vector<double> covered = columns.at(recipe_.solid, centres);
        std::vector<std::optional<double>> liquids(centres.size());
        for (const Flood& flood : recipe_.floods) {
            const std::vector<double> flooded = columns.at(flood.where, centres);
            for (std::size_t n = 0; n < centres.size(); ++n) {
                if (flooded[n] > 0 && tops[pending[n]].value_or(flood.y) < flood.y)
                    liquids[n] = std::max(liquids[n], std::optional(flood.y + liquid_height));
            }
        }
        for (std::size_t n = 0; n < pending.size(); ++n) {
            const std::int32_t top = tops[pending[n]].value_or(0);
            depths.push_back(covered[n] > 0 ? depth_under_open(n, top) : 1);
            open_faces.push_back(top + depths.back());
        }
        const std::vector<Material> materials = sampler_.materials(open_faces, depths);
        std::vector<std::size_t> again;
        points.clear();
        for (std::size_t n = 0; n < pending.size(); ++n) {
            std::optional<std::int32_t>& top = tops[pending[n]];
            ColumnSurface& surface = found[pending[n]];
            surface.water = liquids[n];
            if (top && materials[n] != Material::air)
                std::tie(surface.height, surface.material) = std::pair(heights[n], materials[n]);
            if (!top || surface.height) continue;
            --*top;
            surface.water.reset();
            again.push_back(pending[n]);
            points.emplace_back(places[pending[n]].x, 0, places[pending[n]].y);
        }
        pending = std::move(again);
        sampler_.set(points);
    }
    if (!recipe_.waters) return found;
    points.clear();
    for (const glm::dvec2 place : places) points.emplace_back(place.x, 0, place.y);
    sampler_.set(points);
    add_rivers(*recipe_.waters, found);
    return found;
}

}  // namespace karst
