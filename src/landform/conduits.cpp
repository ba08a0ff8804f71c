#include "landform/conduits.hpp"

#include <bit>
#include <queue>
#include <ranges>

#include "voxel/random.hpp"

namespace karst {
namespace {

/// Metres: from a conduit's water up to the land, and from a stream down to the pool in its doline.
constexpr double usual_cover = 16, doline_depth = 12;
/// Of the bedding planes, which slope along the first set of joints.
constexpr double bed_dip = 0.1, bed_thickness = 6;
constexpr double table_slope = 0.008, shortest_cave = 220, longest_cave = 800;

/// A cost and a node in one word, which sorts as the pair would and with no branch.
class Entry {
public:
    Entry(float cost, int node)
        : word_(std::int64_t{in_order(std::bit_cast<std::int32_t>(cost + 0.F))} << 32 | node) {}

    [[nodiscard]] float cost() const {
        return std::bit_cast<float>(in_order(static_cast<std::int32_t>(word_ >> 32)));
    }
    [[nodiscard]] int node() const { return static_cast<int>(word_); }
    friend bool operator>(Entry a, Entry b) { return a.word_ > b.word_; }

private:
    /// Between a float's bits and a number that rises with it, either way.
    static std::int32_t in_order(std::int32_t bits) { return bits < 0 ? bits ^ INT32_MAX : bits; }

    std::int64_t word_;
};

class ConduitRouter {
public:
    ConduitRouter(LandGrid& grid, const DrainageSettings& settings, std::uint64_t seed)
        : grid_(grid), nodes_(grid.nodes), settings_(settings), seed_(seed), ways_(nodes_.size()) {
        Random random(settings.seed);
        const glm::dvec2 first =
            glm::normalize(glm::dvec2{random.real(0.1, 1), random.real(-1, 1)});
        made_.joints = {first, glm::normalize(glm::dvec2(-first.y, first.x) + first * 0.3)};
    }

    Conduits route(Columns& columns) {
        const std::vector<int> sinks = choose_sinks(columns);
        for (const int sink : sinks) hollow_doline(sink);
        trace(sinks);
        add_reaches();
        return std::move(made_);
    }

private:
    /// A node's way to its spring.
    struct Way {
        float cost = std::numeric_limits<float>::infinity(), length = 0;
        double table = 0;
        int next = LandNode::none;
    };

    [[nodiscard]] double mapped(double height) const { return settings_.beds.mapped(height); }
    [[nodiscard]] double roll(int node, int salt) const {
        return Random(derive_seed(seed_, salt) + node).real();
    }

    /// A lake's reaches cut into the slope round it.
    [[nodiscard]] bool is_near_lake(int node) const {
        int i = node;
        for (int steps = 0; steps < 4 && !nodes_[i].is_lake && nodes_[i].receiver != LandNode::none;
             ++steps)
            i = nodes_[i].receiver;
        return nodes_[i].is_lake && grid_.length(node, i) < 2.0 * settings_.spacing / massif_cells;
    }

    /// In each ninth of the massif, the best place at the foot of a slope near a lasting river.
    [[nodiscard]] std::vector<int> choose_springs() const {
        std::vector<int> outlets(nodes_.size());
        std::iota(outlets.begin(), outlets.end(), 0);
        std::array<std::pair<double, int>, 9> best;
        best.fill({1e9, LandNode::none});
        for (const int i : std::views::reverse(grid_.order)) {
            const LandNode& node = nodes_[i];
            const LandNode& outlet = nodes_[outlets[i] = outlets[node.receiver]];
            if (node.is_lake || node.area >= settings_.source || outlet.flow < 2 * settings_.source)
                continue;
            const double level = mapped(node.level), above = level - mapped(outlet.level);
            if (above > 22 || level < settings_.sea + 1) continue;
            if (grid_.length(i, outlets[i]) < settings_.half_width(outlet.flow) + 15) continue;
            if (is_near_lake(i)) continue;
            double face = 0;
            for (const int step : grid_.steps())
                face = std::max(face, mapped(nodes_[i + step].height) - level);
            const int ninth =
                i / grid_.side() * 3 / grid_.side() * 3 + i % grid_.side() * 3 / grid_.side();
            if (face > 9)
                best[ninth] = std::min(best[ninth], {above - 0.4 * face + 5 * roll(i, 0), i});
        }
        std::vector<int> springs;
        for (const auto& [score, node] : best) {
            if (node != LandNode::none) springs.push_back(node);
        }
        return springs;
    }

    /// Dijkstra's algorithm, from all the springs at once.
    void find_ways() {
        std::priority_queue<Entry, std::vector<Entry>, std::greater<>> open;
        std::vector<bool> has_stream(nodes_.size());
        for (std::size_t i = 0; i < nodes_.size(); ++i)
            has_stream[i] = nodes_[i].area >= settings_.source;
        for (const int spring : choose_springs()) {
            for (int i = nodes_[spring].receiver; i != LandNode::none; i = nodes_[i].receiver)
                has_stream[i] = true;
            const double level = mapped(nodes_[spring].level);
            ways_[spring] = {.cost = static_cast<float>(6 * level), .table = level};
            open.emplace(ways_[spring].cost, spring);
        }
        // The land over each node, and the lowest beside it.
        std::vector<glm::vec2> roofs(nodes_.size(), glm::vec2(-1e9F));
        std::vector<float> hardness(nodes_.size());
        grid_.for_each_inner([&](int i) {
            float lowest = nodes_[i].height;
            bool is_by_stream = has_stream[i];
            for (const int step : {-1, 1, -grid_.side(), grid_.side()}) {
                lowest = std::min(lowest, nodes_[i + step].height);
                is_by_stream = is_by_stream || has_stream[i + step];
            }
            // A passage keeps well clear of a stream's bed.
            const double clearance = is_by_stream ? 9 : 0;
            if (std::ranges::none_of(grid_.steps(),
                                     [&](int step) { return nodes_[i + step].is_lake; }))
                roofs[i] = {mapped(nodes_[i].height) - clearance, mapped(lowest) - clearance};
            hardness[i] = static_cast<float>(roll(i, 1));
        });
        while (!open.empty()) {
            const float cost = open.top().cost();
            const int i = open.top().node();
            open.pop();
            const Way here = ways_[i];
            if (cost > here.cost || here.length > longest_cave) continue;
            // No leg doubles back, or is too short for a pitch.
            const glm::dvec2 behind =
                nodes_[i].position - nodes_[here.length > 0 ? here.next : i].position;
            const double cover = std::min(usual_cover, 9 + 0.15 * here.length),
                         beside = here.length > 0 ? 4 : -HUGE_VAL;
            // The neighbours are sifted with no branch, as none could be predicted.
            std::array<int, 8> steps{};
            std::size_t count = 0;
            for (const int step : grid_.steps()) {
                const glm::dvec2 leg = nodes_[i + step].position - nodes_[i].position;
                steps[count] = step;
                count += static_cast<std::size_t>(int{ways_[i + step].cost > cost} &
                                                  int{roofs[i + step].x - here.table >= cover} &
                                                  int{roofs[i + step].y - here.table >= beside} &
                                                  int{glm::dot(leg, behind) >= 0} &
                                                  int{glm::dot(leg, leg) >= 64});
            }
            for (const int step : std::span(steps).first(count)) {
                Way& way = ways_[i + step];
                if (way.length == 0 && std::isfinite(way.cost)) continue;  // It is a spring.
                const glm::dvec2 leg = nodes_[i + step].position - nodes_[i].position;
                const double length = glm::length(leg) + 0.01,
                             along = std::max(std::abs(glm::dot(leg, made_.joints[0])),
                                              std::abs(glm::dot(leg, made_.joints[1])));
                const auto total = static_cast<float>(
                    cost + length * (0.3 + 3 * hardness[i + step]) + 8 * (length - along));
                if (total >= way.cost) continue;
                way = {total, static_cast<float>(here.length + length),
                       here.table + table_slope * length, i};
                open.emplace(total, i + step);
            }
        }
    }

    /// Whether a cave can start there, with rock over its mouth and no stream above that.
    [[nodiscard]] bool can_sink(int i, const std::vector<int>& sinks) const {
        const Way& way = ways_[i];
        const LandNode& node = nodes_[i];
        if (way.length < shortest_cave || node.is_lake || grid_.depth_of(i) < 3 ||
            ways_[way.next].next == LandNode::none)
            return false;
        const double pool = mapped(node.level) - doline_depth;
        if (pool < way.table + 3 || mapped(nodes_[way.next].height) < pool + 9) return false;
        const glm::dvec2 inwards = glm::normalize(nodes_[way.next].position - node.position);
        const auto is_in_the_way = [&](int step) {
            const LandNode& other = nodes_[i + step];
            return other.is_lake || (other.flow >= settings_.source &&
                                     glm::dot(other.position - node.position, inwards) >
                                         -0.25 * grid_.length(i, i + step));
        };
        return grid_.length(i, way.next) > 10 &&
               std::ranges::none_of(grid_.steps(), is_in_the_way) &&
               std::ranges::none_of(sinks, [&](int other) { return grid_.length(i, other) < 90; });
    }

    std::vector<int> choose_sinks(Columns& columns) {
        std::vector<double> x, z, chances(nodes_.size());
        std::vector<int> streams, sinks;
        for (const int i : grid_.order) {
            nodes_[i].flow = nodes_[i].area;
            if (nodes_[i].area < 1.4 * settings_.source || grid_.cells < massif_cells) continue;
            streams.push_back(i);
            x.push_back(nodes_[i].position.x);
            z.push_back(nodes_[i].position.y);
        }
        columns.set(x, z);
        const std::vector<double> found = columns.at(settings_.sinks, 0);
        if (std::ranges::none_of(found, [](double chance) { return chance > 0; })) return sinks;
        for (std::size_t i = 0; i < streams.size(); ++i) chances[streams[i]] = found[i];
        find_ways();

        std::vector<float> lost(nodes_.size());
        for (const int i : grid_.order) nodes_[i].flow = 0;
        for (const int i : grid_.order) {
            LandNode& node = nodes_[i];
            node.flow = node.area - lost[i];
            node.is_sink = node.flow >= 1.4 * settings_.source && roll(i, 2) < 0.15 * chances[i] &&
                           can_sink(i, sinks);
            if (node.is_sink) sinks.push_back(i);
            lost[node.receiver] += node.is_sink ? node.area : lost[i];
        }
        // Streams that were not yet known may pass over a mouth.
        std::erase_if(sinks, [&](int i) {
            if (can_sink(i, {})) return false;
            nodes_[i].is_sink = false;
            add_flow(nodes_[i].receiver, nodes_[i].flow);
            return true;
        });
        return sinks;
    }

    /// To the stream from that node down.
    void add_flow(int from, double flow) {
        for (int i = from; nodes_[i].receiver != LandNode::none; i = nodes_[i].receiver) {
            nodes_[i].flow += static_cast<float>(flow);
            if (nodes_[i].is_sink) break;
        }
    }

    void hollow_doline(int sink) {
        LandNode& node = nodes_[sink];
        node.height = node.level =
            static_cast<float>(settings_.beds.plain(std::floor(mapped(node.level) - doline_depth)));
    }

    void trace(const std::vector<int>& sinks) {
        // Each sink has a pool and a mouth of its own, and joins the shared ways beyond those.
        std::vector<int> shared;
        std::vector<int> places(nodes_.size(), LandNode::none);
        for (const int sink : sinks) {
            for (int i = ways_[ways_[sink].next].next; i != LandNode::none && places[i] < 0;
                 i = ways_[i].next) {
                places[i] = 0;
                shared.push_back(i);
            }
        }
        std::ranges::sort(shared, std::greater(),
                          [&](int i) { return std::pair(ways_[i].length, i); });
        for (std::size_t n = 0; n < shared.size(); ++n)
            places[shared[n]] = static_cast<int>(2 * sinks.size() + n);
        std::vector<ConduitPoint>& points = made_.points;
        const auto add = [&](int i, double level, double flow, int next) {
            const glm::dvec2 at = nodes_[i].position;
            points.push_back({{at.x, level, at.y}, ways_[i].table, 0, flow, next, false});
        };
        for (const int sink : sinks) {
            const double pool = std::floor(mapped(nodes_[sink].level) + 0.5);
            add(sink, pool, nodes_[sink].flow, static_cast<int>(points.size()) + 1);
            points.back().is_sink = true;

            add(ways_[sink].next, pool, 0, places[ways_[ways_[sink].next].next]);
        }
        for (const int i : shared)
            add(i, 1e9, 0,
                ways_[i].next == LandNode::none ? LandNode::none : places[ways_[i].next]);

        for (std::size_t n = 0; n < points.size(); ++n) {
            ConduitPoint& point = points[n];
            if (n >= 2 * sinks.size()) descend(point, shared[n - 2 * sinks.size()]);
            if (point.next == LandNode::none) continue;
            ConduitPoint& next = points[point.next];
            next.flow += point.flow;
            next.position.y = std::min(next.position.y, point.position.y);
        }
    }

    /// Settles a point's level, which so far is the lowest that flows into it.
    void descend(ConduitPoint& point, int node) {
        const Way& way = ways_[node];
        const double land = lowest_near(grid_, node, settings_.beds), before = point.position.y,
                     tilt = bed_dip * glm::dot(nodes_[node].position, made_.joints[0]);
        const auto bed_under = [&](double y) {
            return std::floor((y - tilt) / bed_thickness) * bed_thickness + tilt;
        };
        // It follows a bedding plane down the dip, and cuts a trench against that.
        double level = std::min(bed_under(before + bed_thickness / 2), before - 0.1);
        if (level > land - usual_cover) level = bed_under(land - usual_cover);
        // Pitches bring it to the water table well before the spring.
        const double most = way.table + 0.3 * (way.length - 70);
        if (level > most || roll(node, 3) < 0.08)
            level = std::min(level, bed_under(before - 6 - 16 * roll(node, 4)));
        if (way.length < 100) level = std::min(level, most);
        point.position.y = std::max(level, way.table);
        point.headroom = land - point.position.y;
        if (way.next == LandNode::none) add_flow(node, point.flow);
    }

    void add_reaches() {
        for (const ConduitPoint& point : made_.points) {
            if (point.next == LandNode::none) continue;
            const ConduitPoint& next = made_.points[point.next];
            const bool is_last = next.next == LandNode::none;
            const auto plain = [&](Vec3 water) {
                return settings_.beds.plain(water.y + (is_last ? 0 : 1));
            };
            made_.reaches.push_back({.from = {point.position.x, point.position.z},
                                     .to = {next.position.x, next.position.z},
                                     .level = plain(point.position),
                                     .drop = plain(point.position) - plain(next.position),
                                     .half_width = is_last ? 2.8F : 6,
                                     .depth = 1.3F,
                                     .is_buried = !is_last});
        }
    }

    LandGrid& grid_;
    std::vector<LandNode>& nodes_;
    const DrainageSettings& settings_;
    std::uint64_t seed_;
    std::vector<Way> ways_;
    Conduits made_;
};

}  // namespace

Conduits route_water(LandGrid& grid, const DrainageSettings& settings, std::uint64_t seed,
                     Columns& columns) {
    return ConduitRouter(grid, settings, seed).route(columns);
}

double lowest_near(const LandGrid& grid, int node, const Beds& beds) {
    float lowest = grid.nodes[node].height;
    for (const int step : grid.steps()) lowest = std::min(lowest, grid.nodes[node + step].height);
    return beds.mapped(lowest);
}

}  // namespace karst
