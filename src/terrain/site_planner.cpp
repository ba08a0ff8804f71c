#include "terrain/site_planner.hpp"

#include "terrain/settlement_layout.hpp"
#include "voxel/random.hpp"

namespace karst {
namespace {

constexpr int spots_in_a_cell = 8, search_step = 8;
/// Each takes milliseconds.
constexpr int layouts_in_a_cell = 3, layouts_of_one = 24;
/// Of a cell's key among a settlement's plans. The plan itself is at level 0.
constexpr int outline_level = 1;

VoxelBox area_round(VoxelPos centre, int reach) {
    return footprint_of(VoxelBox{centre, centre}.grown(reach));
}

/// Where the settlement of a cell may stand, best first. All that it draws then stays in the cell.
std::vector<VoxelPos> spots_in(const Settlement& settlement, VoxelPos cell) {
    Random random = random_at(settlement.seed, cell);
    if (random.real() >= settlement.chance) return {};
    std::vector<VoxelPos> spots(spots_in_a_cell);
    for (VoxelPos& spot : spots) {
        for (const int axis : {0, 2})
            spot[axis] =
                cell[axis] * settlement.spacing +
                random.integer(settlement.reach(), settlement.spacing - 1 - settlement.reach());
    }
    return spots;
}

std::vector<VoxelPos> spots_round(VoxelPos centre) {
    std::vector<VoxelPos> spots;
    area_round({}, Settlement::search_reach / search_step).for_each([&](VoxelPos p) {
        spots.push_back(p);
    });
    std::ranges::stable_sort(spots, {}, [](VoxelPos p) { return p.x * p.x + p.z * p.z; });
    for (VoxelPos& spot : spots) spot = centre.moved(spot.x * search_step, 0, spot.z * search_step);
    return spots;
}

void visit_places(const Recipe& recipe, const VoxelBox& box,
                  const std::function<void(const SitePlanRef&)>& visit) {
    for (const Place& place : recipe.places) {
        if (!place.placed().box.grown(bank_width + 1).meets(footprint_of(box))) continue;
        if (const SitePlanRef plan = plan_of(recipe, place);
            footprint_of(plan->bounds).meets(footprint_of(box)))
            visit(plan);
    }
}

/// The settlement's `where` at each.
std::vector<double> allowed_at(const Recipe& recipe, const Settlement& settlement,
                               const std::vector<VoxelPos>& spots) {
    Columns columns(recipe.tape);
    columns.set(spots);
    return columns.at(settlement.where, 0);
}

/// A plan that draws nothing, whose bounds hold all that a settlement at those spots could. It
/// needs no survey of the ground.
SitePlan outline_of(const Recipe& recipe, const Settlement& settlement,
                    const std::vector<VoxelPos>& spots) {
    const std::vector<double> allowed = allowed_at(recipe, settlement, spots);
    SitePlan outline;
    for (std::size_t i = 0; i < spots.size(); ++i) {
        if (allowed[i] > 0)
            outline.bounds = outline.bounds.joined(area_round(spots[i], settlement.reach()));
    }
    return outline;
}

/// The search for a settlement's spot, between checkpoints. Copies of a recipe share its plans, so
/// this refers to none.
struct SpotSearch {
    SpotSearch(const Recipe& recipe, const Settlement& settlement,
               const std::vector<VoxelPos>& spots)
        : allowed(allowed_at(recipe, settlement, spots)) {}

    std::vector<double> allowed;
    std::size_t next = 0;  ///< The spot that is in hand.
    std::vector<VoxelPos> tried;
    /// Of that spot.
    std::unique_ptr<SiteGround> ground;
    bool is_kept_off = false;
    Unfinished layout;
};

bool is_dry_ground(const Recipe& recipe, VoxelPos spot) {
    const SiteGround::Column column = SiteGround(area_round(spot, 0)).survey(recipe)[spot];
    return !column.water && column.use != SiteGround::Use::closed;
}

/// Keeps a settlement's ground off the places, and off the settlements of earlier tables.
void keep_off_others(const Recipe& recipe, const Settlement& settlement, SiteGround& ground) {
    const auto keep_off = [&](const SitePlanRef& other) { ground.keep_off(*other); };
    visit_places(recipe, ground.area(), keep_off);
    for (const Settlement* earlier = recipe.settlements.data(); earlier != &settlement; ++earlier)
        for_each_site(recipe, *earlier, ground.area(), keep_off);
}

/// At the first of the spots where it may stand, and fits.
SitePlan plan_settlement(const Recipe& recipe, const Settlement& settlement,
                         const std::vector<VoxelPos>& spots, Unfinished& unfinished) {
    auto& search = unfinished.state<SpotSearch>(recipe, settlement, spots);
    const int most_layouts = settlement.around ? layouts_of_one : layouts_in_a_cell;
    for (; search.next < spots.size() && std::ssize(search.tried) < most_layouts;
         ++search.next, checkpoint()) {
        const VoxelPos spot = spots[search.next];
        if (!search.ground) {
            const auto is_near = [&](VoxelPos p) {
                return area_round(p, search_step).contains(spot);
            };
            if (search.allowed[search.next] <= 0 || std::ranges::any_of(search.tried, is_near) ||
                !is_dry_ground(recipe, spot))
                continue;
            search.ground = std::make_unique<SiteGround>(area_round(spot, settlement.reach()));
        }
        SiteGround& ground = search.ground->survey(recipe);
        if (!search.is_kept_off) keep_off_others(recipe, settlement, ground);
        search.is_kept_off = true;
        if (std::optional<SitePlan> plan = lay_out(settlement, spot, ground, search.layout))
            return std::move(*plan);
        search.tried.push_back(spot);
        search.ground.reset();
        search.is_kept_off = false;
        search.layout = {};
    }
    return {};
}

}  // namespace

SitePlanRef plan_of(const Recipe& recipe, const Place& place) {
    return place.plan->at({}, [&](RegionKey, Unfinished& unfinished) {
        const Placed building = place.placed();
        SiteGround& ground =
            unfinished.state<SiteGround>(building.box.grown(bank_width + 1)).survey(recipe);
        const std::optional<std::int32_t> level =
            place.is_on_ground ? ground.level_under(building.box) : std::optional(place.at.y);
        if (!level) return SitePlan{};
        ground.stand(building, *level, place.groundwork, place.is_on_ground);
        return ground.finish({place.at.x, *level, place.at.z});
    });
}

void for_each_site(const Recipe& recipe, const Settlement& settlement, const VoxelBox& box,
                   const std::function<void(const SitePlanRef&)>& visit) {
    const VoxelBox columns = footprint_of(box);
    const auto offer = [&](const SitePlanRef& plan) {
        if (footprint_of(plan->bounds).meets(columns)) visit(plan);
    };
    if (settlement.around) {
        if (area_round(*settlement.around, Settlement::search_reach + settlement.reach())
                .meets(columns))
            offer(settlement.plans->at({}, [&](RegionKey, Unfinished& unfinished) {
                return plan_settlement(recipe, settlement, spots_round(*settlement.around),
                                       unfinished);
            }));
        return;
    }
    const auto cell_of = [&](VoxelPos p) {
        return VoxelPos{floor_divide(p.x, settlement.spacing), 0,
                        floor_divide(p.z, settlement.spacing)};
    };
    VoxelBox{cell_of(box.min), cell_of(box.max)}.for_each([&](VoxelPos cell) {
        const std::vector<VoxelPos> spots = spots_in(settlement, cell);
        // Most boxes are near none of them, and need no formula sampled.
        if (std::ranges::none_of(spots, [&](VoxelPos spot) {
                return area_round(spot, settlement.reach()).meets(columns);
            }))
            return;
        const auto make = [&](RegionKey key, Unfinished& unfinished) {
            return key.level == outline_level
                       ? outline_of(recipe, settlement, spots)
                       : plan_settlement(recipe, settlement, spots, unfinished);
        };
        if (settlement.plans->at({cell.x, cell.z, outline_level}, make)->bounds.meets(columns))
            offer(settlement.plans->at({cell.x, cell.z}, make));
    });
}

void for_each_site(const Recipe& recipe, const VoxelBox& box,
                   const std::function<void(const SitePlanRef&)>& visit) {
    visit_places(recipe, box, visit);
    for (const Settlement& settlement : recipe.settlements)
        for_each_site(recipe, settlement, box, visit);
}

std::vector<SitePlanRef> sites_near(const Recipe& recipe, const VoxelBox& box) {
    std::vector<SitePlanRef> sites;
    for_each_site(recipe, box, [&](const SitePlanRef& plan) { sites.push_back(plan); });
    return sites;
}

bool is_cleared(const std::vector<SitePlanRef>& sites, const Scatter& scatter, VoxelPos root) {
    return std::ranges::any_of(sites, [&](const SitePlanRef& plan) {
        return plan->clears(root, static_cast<int>(scatter.radius.high));
    });
}

std::optional<std::int32_t> top_of_sites(const Recipe& recipe, const VoxelBox& box) {
    std::optional<std::int32_t> top;
    for_each_site(recipe, box, [&](const SitePlanRef& plan) {
        if (plan->bounds.min.y <= box.max.y) top = std::max(top, std::optional(plan->bounds.max.y));
    });
    return top;
}

bool meets_structures(const Recipe& recipe, const VoxelBox& box) {
    return std::ranges::any_of(recipe.rooms,
                               [&](const Rooms& rooms) {
                                   return box.min.y <= rooms.highest() &&
                                          box.max.y >= rooms.lowest();
                               }) ||
           top_of_sites(recipe, box) >= box.min.y;
}

}  // namespace karst
