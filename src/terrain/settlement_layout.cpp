#include "terrain/settlement_layout.hpp"

#include <cmath>
#include <queue>

#include "voxel/random.hpp"

namespace karst {
namespace {

using Use = SiteGround::Use;

/// Twelve directions round a circle, in sixteenths. Streets take them in an order that spreads
/// them.
constexpr std::array<int, 12> street_easts = {0, 8, 14, 16, 14, 8, 0, -8, -14, -16, -14, -8};
constexpr std::array<int, 9> street_order = {0, 4, 8, 6, 2, 10, 1, 5, 9};
constexpr std::size_t first_streets = 3;
/// In metres a metre: the steepest ground that a street crosses, and its own steepest grade.
constexpr double steepest_ground = 1.5, steepest_street = 0.5;
/// Metres that a lot may be cut or filled by, and that a foundation may be high.
constexpr double most_earthwork = 3.5, highest_plinth = 5;

/// How far a layout has got, apart from its ground.
struct Draft {
    Draft(const Settlement& rules, VoxelPos centre)
        : random(random_at(~rules.seed, centre)),
          first_building(random.integer(0, static_cast<int>(rules.buildings.size()) - 1)),
          wanted(random.integer(rules.count[0], rules.count[1])),
          turn(random.integer(0, 11)) {}

    Random random;
    int first_building, wanted, turn, built = 0;
    std::optional<std::int32_t> level;  ///< Of its square.
    std::size_t streets_tried = 0;
    std::vector<std::vector<VoxelPos>> streets;
};

class SettlementLayout {
public:
    SettlementLayout(const Settlement& settlement, VoxelPos centre, SiteGround& ground,
                     Draft& draft)
        : rules_(settlement), centre_(centre), ground_(ground), draft_(draft) {}

    std::optional<SitePlan> run() {
        if (!draft_.level) draft_.level = make_square();
        if (!draft_.level) return std::nullopt;
        const std::int32_t level = *draft_.level;
        for (; draft_.streets_tried < street_order.size() && draft_.built < draft_.wanted;
             checkpoint()) {
            add_street((street_order[draft_.streets_tried] + draft_.turn) % 12);
            if (++draft_.streets_tried >= first_streets) fill_lots(draft_.wanted);
        }
        if (draft_.built < rules_.count[0]) return std::nullopt;
        return ground_.finish({centre_.x, level, centre_.z});
    }

private:
    [[nodiscard]] bool is_within(VoxelPos p, int radius) const {
        const int x = p.x - centre_.x, z = p.z - centre_.z;
        return x * x + z * z <= radius * radius;
    }
    [[nodiscard]] bool is_dry_and_free(VoxelPos p) const {
        return ground_[p].use == Use::free && !ground_[p].water;
    }

    void pave(VoxelPos p, double height) {
        SiteGround::Column& column = ground_[p];
        if (column.use != Use::free) return;
        column.use = Use::path;
        if (!rules_.path) return;
        column.paving = column.water ? rules_.bridge : rules_.path;
        column.height = column.water
                            ? std::max(std::floor(height + 0.5), std::ceil(*column.water) + 1)
                        : column.is_bank ? std::max(height, column.natural)
                                         : height;
    }

    /// Returns its level.
    std::optional<std::int32_t> make_square() {
        Placed middle{nullptr, {centre_, centre_}, 0};
        if (rules_.centre)
            middle =
                Placed::turned(*rules_.centre, draft_.random.integer(0, 3), rules_.centre->size.y)
                    .centred_on(centre_);
        const std::optional<std::int32_t> level = ground_.level_under(middle.box);
        if (!level || !fits(middle.box, *level)) return std::nullopt;
        if (rules_.centre) ground_.stand(middle, *level, rules_.groundwork);
        const auto radius =
            static_cast<int>(std::max(middle.box.size(0), middle.box.size(2))) * 3 / 4 + 3;
        footprint_of(middle.box.grown(radius)).clipped(ground_.area()).for_each([&](VoxelPos p) {
            SiteGround::Column& column = ground_[p];
            if (!is_within(p, std::min(radius, rules_.radius)) || column.water) return;
            if (column.use == Use::lot && !column.foundation) column.use = Use::free;
            if (std::abs(column.natural - *level) <= most_earthwork) pave(p, *level);
            if (middle.prefab != nullptr && footprint_of(middle.box).contains(p))
                column.use = Use::lot;
        });
        return level;
    }

    /// Of a step between neighbours. Unset if no street goes there.
    [[nodiscard]] std::optional<double> cost_of(VoxelPos from, VoxelPos to) const {
        if (!is_within(to, rules_.radius) || ground_[to].use != Use::free) return std::nullopt;
        const double length = from.x != to.x && from.z != to.z ? 1.4142 : 1;
        double grade = std::abs(ground_[to].surface() - ground_[from].surface()) / length;
        // A bridge starts from the top of a bank.
        if (ground_[to].water || ground_[from].water) grade /= 4;
        if (grade > steepest_ground) return std::nullopt;
        // Chance makes some patches dearer, so that a street winds even on a plain.
        const double rough = random_at(rules_.seed, {to.x >> 2, 0, to.z >> 2}).real();
        return length * (1 + rough + 6 * grade * grade +
                         (ground_[to].water     ? 2
                          : ground_[to].is_bank ? 1
                                                : 0));
    }

    /// By Dijkstra's search, from any path that there is. Empty if there is no way.
    [[nodiscard]] std::vector<VoxelPos> way_to(VoxelPos goal) const {
        const auto count = static_cast<std::size_t>(ground_.area().volume());
        std::vector<double> costs(count, HUGE_VAL);
        std::vector<VoxelPos> came_from(count);
        using Entry = std::tuple<double, std::int32_t, std::int32_t>;
        std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue;
        ground_.area().for_each([&](VoxelPos p) {
            if (ground_[p].use != Use::path) return;
            // A street would sooner start from the square than branch off far out.
            const double away = std::sqrt((p.x - centre_.x) * (p.x - centre_.x) +
                                          (p.z - centre_.z) * (p.z - centre_.z));
            queue.emplace(costs[ground_.index_of(p)] = away, p.x, p.z);
        });
        while (!queue.empty()) {
            const auto [cost, x, z] = queue.top();
            queue.pop();
            const VoxelPos p{x, 0, z};
            if (p == goal) break;
            if (cost > costs[ground_.index_of(p)]) continue;
            footprint_of(VoxelBox{p, p}.grown(1)).for_each([&, so_far = cost](VoxelPos next) {
                if (so_far + 1 >= costs[ground_.index_of(next)]) return;  // No step costs less.
                const std::optional<double> step = cost_of(p, next);
                if (!step || so_far + *step >= costs[ground_.index_of(next)]) return;
                came_from[ground_.index_of(next)] = p;
                queue.emplace(costs[ground_.index_of(next)] = so_far + *step, next.x, next.z);
            });
        }
        if (costs[ground_.index_of(goal)] == HUGE_VAL) return {};
        std::vector<VoxelPos> way = {goal};
        while (ground_[way.back()].use != Use::path)
            way.push_back(came_from[ground_.index_of(way.back())]);
        std::ranges::reverse(way);
        return way;
    }

    /// The ground's, smoothed, and raised to clear any liquid at a grade that can be walked.
    [[nodiscard]] std::vector<double> heights_along(const std::vector<VoxelPos>& way) const {
        const auto last = static_cast<int>(way.size()) - 1;
        std::vector<double> heights;
        for (int i = 0; i <= last; ++i) {
            double sum = 0;
            for (int near = i - 2; near <= i + 2; ++near)
                sum += ground_[way[std::clamp(near, 0, last)]].surface();
            const SiteGround::Column& column = ground_[way[i]];
            heights.push_back(column.water ? std::ceil(*column.water) + 1 : sum / 5);
        }
        // A deck is level with the lower of its two banks. Both ends of the way are dry, or on a
        // deck.
        for (int i = 1, bank = 0; i <= last; ++i) {
            if (ground_[way[i]].water) continue;
            const double deck = std::min(ground_[way[bank]].surface(), ground_[way[i]].surface());
            while (++bank < i) heights[bank] = std::max(heights[bank], deck);
        }
        for (int i = last; i > 0; --i)
            heights[i - 1] = std::max(heights[i - 1], heights[i] - steepest_street);
        heights[0] = ground_[way[0]].height.value_or(heights[0]);
        for (int i = 1; i <= last; ++i)
            heights[i] = std::clamp(heights[i], heights[i - 1] - steepest_street,
                                    heights[i - 1] + 2 * steepest_street);
        return heights;
    }

    void add_street(int direction) {
        std::vector<VoxelPos> way;
        // It ends short where the land does, or turns steep.
        for (int reach = rules_.radius - 2, tries = 0;
             reach > rules_.radius / 4 && way.empty() && tries < 2; reach -= 3) {
            const VoxelPos goal = centre_.moved(street_easts[direction] * reach / 17, 0,
                                                street_easts[(direction + 3) % 12] * reach / 17);
            if (!is_dry_and_free(goal) ||
                std::abs(ground_[goal].natural - ground_[centre_].natural) >
                    reach * steepest_street * 0.75)
                continue;
            way = way_to(goal);
            ++tries;
        }
        if (way.empty()) return;
        const std::vector<double> heights = heights_along(way);
        for (std::size_t i = 0; i < way.size(); ++i) pave(way[i], heights[i]);
        for (std::size_t i = 0; i < way.size(); ++i) {
            // Its far end dwindles to a track.
            for (int side = 0;
                 side < 6 && (ground_[way[i]].water || is_within(way[i], rules_.radius * 3 / 4));
                 ++side) {
                if (side / 2 != 1) pave(way[i].beside(side), heights[i]);
            }
        }
        draft_.streets.push_back(std::move(way));
    }

    [[nodiscard]] bool fits(const VoxelBox& box, std::int32_t level) const {
        const double deepest = rules_.groundwork.foundation ? highest_plinth : most_earthwork;
        const VoxelBox yard = footprint_of(box.grown(2));
        return !yard.any_of([&](VoxelPos p) {
            if (!is_within(p, rules_.radius + 2) || ground_[p].use == Use::lot) return true;
            const SiteGround::Column& column = ground_[p];
            return footprint_of(box.grown(1)).contains(p) &&
                   (!is_dry_and_free(p) || column.is_bank ||
                    column.natural - level > most_earthwork || level - column.natural > deepest);
        });
    }

    /// Beside `spot` on a street, towards `heading` from it, with its front to the street.
    bool try_building(const Prefab& prefab, VoxelPos spot, int heading) {
        const Face away = face_of_heading(heading);
        const int axis = normal_axis(away), sign = normal_sign(away),
                  setback = draft_.random.integer(4, 5);
        // A prefab's front is its south, so a quarter turn for each of the heading's faces the
        // street.
        Placed building = Placed::turned(prefab, heading, prefab.size.y).centred_on(spot);
        building.box = building.box.moved(VoxelPos{}.along(
            axis,
            spot[axis] + sign * setback - (sign > 0 ? building.box.min : building.box.max)[axis]));
        if (footprint_of(building.box.grown(2)).clipped(ground_.area()) !=
            footprint_of(building.box.grown(2)))
            return false;
        const std::optional<double> street = ground_[spot].height;
        const std::optional<std::int32_t> level =
            street ? std::optional(static_cast<std::int32_t>(std::floor(*street + 0.5)))
                   : ground_.level_under(building.box);
        if (!level || !fits(building.box, *level)) return false;
        // A path runs to the middle of its front, and on under the eaves.
        std::vector<VoxelPos> path;
        for (int step = 1; step < setback + 3; ++step) {
            const VoxelPos p = spot.along(axis, sign * step);
            if (step >= setback && (!building.box.contains(p) || building.at(p))) break;
            if (ground_[p].water || ground_[p].use == Use::lot || ground_[p].use == Use::closed)
                return false;
            path.push_back(p);
        }
        for (const VoxelPos p : path) pave(p, *level);
        ground_.stand(building, *level, rules_.groundwork);
        return true;
    }

    /// From the centre outwards, along every street at once.
    void fill_lots(int wanted) {
        for (std::size_t step = 2;
             draft_.built < wanted && step < 3 * static_cast<std::size_t>(rules_.radius); ++step) {
            for (const std::vector<VoxelPos>& street : draft_.streets) {
                if (step + 2 >= street.size() || ground_[street[step]].water) continue;
                const VoxelPos before = street[step - 2], after = street[step + 2];
                const int across =
                    std::abs(after.x - before.x) > std::abs(after.z - before.z) ? 0 : 1;
                for (const int heading : {across, across + 2}) {
                    if (draft_.built == wanted || draft_.random.real() < 0.4) continue;
                    const Prefab& prefab =
                        *rules_.buildings[(draft_.first_building + draft_.built) %
                                          rules_.buildings.size()];
                    draft_.built += try_building(prefab, street[step], heading) ? 1 : 0;
                }
            }
        }
    }

    const Settlement& rules_;
    VoxelPos centre_;  ///< Its y is 0, as is that of every position here.
    SiteGround& ground_;
    Draft& draft_;
};

}  // namespace

std::optional<SitePlan> lay_out(const Settlement& settlement, VoxelPos centre, SiteGround& ground,
                                Unfinished& unfinished) {
    return SettlementLayout(settlement, centre, ground, unfinished.state<Draft>(settlement, centre))
        .run();
}

}  // namespace karst
