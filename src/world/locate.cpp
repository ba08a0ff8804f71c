#include "world/locate.hpp"

#include <fmt/core.h>

#include "core/text.hpp"
#include "terrain/scatter.hpp"
#include "terrain/site_ground.hpp"
#include "terrain/site_planner.hpp"
#include "terrain/surface_finder.hpp"

namespace karst {
namespace {

/// The search goes outwards in rings of square tiles. In each, one cheap sample for each square
/// tells which squares are worth an exact look.
constexpr int tile_side = 512, near_rings = 2, near_square = 8, far_square = 32;
/// Exact looks at a biome's squares, and at a scatter's columns.
constexpr std::size_t squares_in_a_far_tile = 16, columns_in_a_far_tile = 48;
constexpr int highest_root = 2048, room_reach = 256;  ///< Metres from where the search starts.

/// Keeps the nearest of what it is offered, along the ground. Ties go the same way in any order.
struct Nearest {
    Vec3 from;
    std::optional<Vec3> found;

    [[nodiscard]] double distance_to(Vec3 p) const {
        return glm::length(glm::dvec2(p.x - from.x, p.z - from.z));
    }
    [[nodiscard]] double distance() const { return found ? distance_to(*found) : locate_reach; }
    void offer(Vec3 p) {
        const auto rank = [&](Vec3 q) {
            return std::tuple(distance_to(q), std::abs(q.y - from.y), q.x, q.y, q.z);
        };
        if (world_box.contains(voxel_at(p)) && distance_to(p) <= locate_reach &&
            (!found || rank(p) < rank(*found)))
            found = p;
    }
    void offer(const Placed& building, std::int32_t y) {
        offer({(1.0 * building.box.min.x + building.box.max.x + 1) / 2, y,
               (1.0 * building.box.min.z + building.box.max.z + 1) / 2});
    }
};

/// Searches one tile at a time. Owns working memory, so each thread needs its own.
class Locator {
public:
    Locator(const Recipe& recipe, const Tape& coarse, std::string_view name)
        : recipe_(recipe), name_(name), exact_(recipe.tape), coarse_(coarse), surfaces_(recipe) {}

    void search(const VoxelBox& tile, bool is_near, Nearest& nearest) {
        for (const Settlement& settlement : recipe_.settlements) search(settlement, tile, nearest);
        for (const Biome& biome : recipe_.biomes) {
            // With less than this, a biome is hardly ever the foremost.
            if (biome.name == name_)
                search(biome, squares_for(biome.share, 0.2, tile, is_near, nearest), is_near,
                       nearest);
        }
        for (const auto* list : {&recipe_.scatters, &recipe_.planted}) {
            for (const Scatter& scatter : *list) {
                if (scatter.has_voxels != (list == &recipe_.scatters) ||
                    !has_prefab(scatter.prefabs))
                    continue;
                search(scatter, squares_for(scatter.chance, 0, tile, is_near, nearest), is_near,
                       nearest);
            }
        }
    }

private:
    [[nodiscard]] bool has_prefab(std::span<const std::shared_ptr<const Prefab>> prefabs) const {
        return std::ranges::any_of(
            prefabs, [&](const auto& prefab) { return prefab && prefab->name == name_; });
    }

    void search(const Settlement& settlement, const VoxelBox& tile, Nearest& nearest) const {
        if (settlement.name != name_ && !has_prefab(settlement.buildings) &&
            !has_prefab({&settlement.centre, 1}))
            return;
        for_each_site(recipe_, settlement, tile, [&](const SitePlanRef& plan) {
            // What stands at the centre is first among the buildings.
            if (settlement.name == name_)
                nearest.offer(corner_of(settlement.centre
                                            ? VoxelPos{plan->centre.x, plan->centre.y,
                                                       plan->buildings[0].box.max.z + 1}
                                            : plan->centre) +
                              Vec3(0.5, 0, 0.5));
            for (const Placed& building : plan->buildings) {
                if (building.prefab->name == name_)
                    nearest.offer(building, building.box.min.y + settlement.groundwork.sink);
            }
        });
    }

    /// Nearest first, those in whose middle `hint` exceeds `least`.
    std::vector<VoxelBox> squares_for(NodeId hint, double least, const VoxelBox& tile, bool is_near,
                                      const Nearest& nearest) {
        const int side = is_near ? near_square : far_square;
        std::vector<VoxelPos> middles;
        VoxelBox{{}, {tile_side / side - 1, 0, tile_side / side - 1}}.for_each([&](VoxelPos p) {
            const VoxelPos middle = tile.min.moved(p.x * side + side / 2, 0, p.z * side + side / 2);
            if (world_box.contains(middle) &&
                nearest.distance_to(corner_of(middle)) < nearest.distance() + side)
                middles.push_back(middle);
        });
        if (middles.empty()) return {};
        Columns& columns = is_near ? exact_ : coarse_;
        columns.set(middles);
        const std::vector<double> hints = columns.at(hint, 0);
        std::vector<std::pair<double, std::size_t>> order;
        for (std::size_t i = 0; i < middles.size(); ++i) {
            if (hints[i] > least) order.emplace_back(nearest.distance_to(corner_of(middles[i])), i);
        }
        std::ranges::sort(order);
        std::vector<VoxelBox> squares;
        for (const auto& [distance, i] : order)
            squares.push_back({middles[i].moved(-side / 2, 0, -side / 2),
                               middles[i].moved(side / 2 - 1, 0, side / 2 - 1)});
        return squares;
    }

    void search(const Biome& biome, std::span<const VoxelBox> squares, bool is_near,
                Nearest& nearest) {
        const std::size_t looks =
            is_near ? squares.size() : std::min(squares.size(), squares_in_a_far_tile);
        for (std::size_t i = 0; i < looks; ++i) {
            // The nearest few, and then a spread of the rest.
            const VoxelBox& square =
                squares[i < squares_in_a_far_tile / 2 ? i : i * squares.size() / looks];
            const glm::dvec2 place = glm::dvec2(square.min.x, square.min.z) +
                                     static_cast<double>(square.size(0)) / 2 + 0.5;
            const ColumnSurface surface = surfaces_.find({&place, 1})[0];
            if (!surface.biome || &recipe_.biomes[*surface.biome] != &biome) continue;
            return nearest.offer(
                {place.x,
                 std::ceil(surface.water.value_or(surface.height.value_or(nearest.from.y) - 0.5)),
                 place.y});
        }
    }

    void search(const Scatter& scatter, std::span<const VoxelBox> squares, bool is_near,
                Nearest& nearest) {
        std::size_t looks = 0;
        for (const VoxelBox& square : squares) {
            if (nearest.distance_to(corner_of(square.min)) >
                    nearest.distance() + 3.0 * static_cast<double>(square.size(0)) ||
                (!is_near && looks >= columns_in_a_far_tile))
                return;
            std::vector<Candidate> candidates = candidates_in(scatter, square);
            std::erase_if(candidates, [&](const Candidate& one) {
                return prefab_at(scatter, one.column).prefab->name != name_;
            });
            if (candidates.empty()) continue;
            std::vector<VoxelPos> columns;
            for (const Candidate& candidate : candidates) columns.push_back(candidate.column);
            exact_.set(columns);
            const std::vector<double> chances = exact_.at(scatter.chance, 0);
            for (std::size_t i = 0; i < columns.size(); ++i) {
                if (!candidates[i].is_chosen(chances[i]) ||
                    nearest.distance_to(corner_of(columns[i]) + 0.5) > nearest.distance())
                    continue;
                const std::optional<std::int32_t> y =
                    root_near(scatter, i, voxel_at(nearest.from).y);
                const VoxelPos root{columns[i].x, y.value_or(0), columns[i].z};
                if (y &&
                    !is_cleared(sites_near(recipe_, VoxelBox{root, root}.grown(clearing_reach)),
                                scatter, root))
                    nearest.offer(corner_of(root) + Vec3(0.5, 0, 0.5));
                looks += y ? 0 : 1;
            }
        }
    }

    /// In one of the columns that are set: the first open voxel from ground that bears the scatter.
    std::optional<std::int32_t> root_near(const Scatter& scatter, std::size_t column,
                                          std::int32_t height) {
        if (scatter.where &&
            exact_.over(*scatter.where, column, height - highest_root, height + highest_root)
                    .high <= 0)
            return std::nullopt;
        constexpr int window = 62;
        const int below = scatter.shape == Scatter::Shape::hanging ? 1 : -1;
        for (int n = 0; n * window < 2 * highest_root; ++n) {
            const std::int32_t low =
                height - window / 2 + (n % 2 == 0 ? n / 2 : -(n + 1) / 2) * window - 1;
            const Interval range = exact_.over(recipe_.ground, column, low, low + window + 1);
            if (range.low > 0 || range.high <= 0) continue;
            const Operand ground = exact_.up(recipe_.ground, column, low, window + 2);
            std::vector<std::int32_t> roots;
            for (int i = 1; i <= window; ++i) {
                if (ground[i] <= 0 && ground[i + below] > 0) roots.push_back(low + i);
            }
            for (const std::int32_t y : roots) {
                if (!scatter.where || exact_.up(*scatter.where, column, y, 1)[0] > 0) return y;
            }
        }
        return std::nullopt;
    }

    const Recipe& recipe_;
    std::string_view name_;
    Columns exact_, coarse_;
    SurfaceFinder surfaces_;
};

void search_rooms(const Recipe& recipe, const Rooms& rooms, std::string_view name,
                  Nearest& nearest) {
    const VoxelPos from = voxel_at(nearest.from);
    const int level = std::clamp(floor_divide(rooms.y - from.y, rooms.storey), 0, rooms.levels - 1),
              cells = room_reach / rooms.cell;
    const VoxelPos own{floor_divide(from.x, rooms.cell), level, floor_divide(from.z, rooms.cell)};
    VoxelBox{own.moved(-cells, 0, -cells),
             own.moved(cells, level + 1 < rooms.levels ? 1 : 0, cells)}
        .for_each([&](VoxelPos cell) {
            if (nearest.distance_to(corner_of(room_in(rooms, cell).min)) >
                nearest.distance() + 2 * rooms.cell)
                return;
            for (const Placed& one : furniture_in(rooms, cell)) {
                if (one.prefab->name == name && holds_at(recipe.tape, rooms.where, one.box.min))
                    nearest.offer(one, room_in(rooms, cell).min.y);
            }
        });
}

/// It starts with what needs no tiles: places and rooms.
struct RingSearch {
    RingSearch(const Recipe& recipe, std::string_view name, Vec3 from)
        : nearest{from}, coarse(recipe.tape.coarsened(far_square)), locators([this, &recipe, name] {
              return std::make_unique<Locator>(recipe, coarse, name);
          }) {
        for (const Place& place : recipe.places) {
            if (place.prefab->name != name) continue;
            const SitePlanRef plan = plan_of(recipe, place);
            if (!plan->buildings.empty()) nearest.offer(plan->buildings[0], plan->centre.y);
        }
        for (const Rooms& rooms : recipe.rooms) search_rooms(recipe, rooms, name, nearest);
    }

    Nearest nearest;  ///< Within the earlier rings.
    Tape coarse;
    Pooled<Locator> locators;
    int ring = 0;
    std::vector<Nearest> results;  ///< For each tile of that.
    Checklist done;
};

/// Of one that has an `at`.
void warn_if_unbuilt(const World& world, const Settlement& settlement) {
    bool is_built = false;
    for_each_site(world.recipe(), settlement,
                  VoxelBox{*settlement.around, *settlement.around}.grown(Settlement::search_reach),
                  [&](const SitePlanRef&) { is_built = true; });
    if (is_built) return;
    world.warnings().add({{},
                          fmt::format("the settlement {} has found no site within {} m of its `at`",
                                      in_quotes(settlement.name), Settlement::search_reach),
                          "loosen its `where`, or give it a larger `radius` or a smaller `count`"});
}

}  // namespace

std::vector<std::string_view> locatable_names(const Recipe& recipe) {
    std::vector<std::string_view> names;
    for (const Biome& biome : recipe.biomes) names.emplace_back(biome.name);
    for (const Settlement& settlement : recipe.settlements) {
        if (!settlement.name.empty()) names.emplace_back(settlement.name);
    }
    for (const auto& entry : recipe.prefabs) names.emplace_back(entry.first);
    return names;
}

std::optional<Vec3> locate(const World& world, std::string_view name, Vec3 from,
                           const Unfinished& unfinished) {
    const Recipe& recipe = world.recipe();
    const std::vector<std::string_view> names = locatable_names(recipe);
    auto known = std::ranges::find(names, name);
    if (known == names.end())
        known = std::ranges::find(names, lower_case(name),
                                  [](std::string_view one) { return lower_case(one); });
    if (known == names.end())
        throw InputError({}, "there is no biome, settlement or prefab " + in_quotes(name),
                         names.empty() ? "this world's recipe has none" : suggest(name, names));
    name = *known;

    auto& [nearest, coarse, locators, ring, results, done] =
        unfinished.state<RingSearch>(recipe, name, from);
    // The start lies in the middle of a square of the first tile.
    const VoxelPos corner = VoxelPos{voxel_at(from).x, 0, voxel_at(from).z}.moved(
        -(tile_side + near_square) / 2, 0, -(tile_side + near_square) / 2);
    for (; (ring - 0.5) * tile_side - near_square < nearest.distance(); ++ring) {
        std::vector<VoxelBox> tiles;
        footprint_of(VoxelBox{}.grown(ring)).for_each([&](VoxelPos p) {
            const VoxelPos first = corner.moved(p.x * tile_side, 0, p.z * tile_side);
            const VoxelBox tile{first, first.moved(tile_side - 1, 0, tile_side - 1)};
            if (std::max(std::abs(p.x), std::abs(p.z)) == ring &&
                nearest.distance_to(glm::clamp(from, corner_of(tile.min),
                                               corner_of(tile.max) + 1.0)) <= nearest.distance())
                tiles.push_back(tile);
        });
        results.resize(tiles.size());
        world.editor().in_parallel("searching", tiles.size(), done, [&](std::size_t i) {
            locators.use([&](Locator& locator) {
                locator.search(tiles[i], ring < near_rings, results[i] = nearest);
                return true;
            });
        });
        for (const Nearest& result : results) {
            if (result.found) nearest.offer(*result.found);
        }
        done.clear();
    }
    for (const Settlement& settlement : recipe.settlements) {
        if (settlement.name == name && settlement.around) warn_if_unbuilt(world, settlement);
    }
    return nearest.found;
}

}  // namespace karst
