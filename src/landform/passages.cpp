#include "landform/passages.hpp"

#include "voxel/random.hpp"

namespace karst {
namespace {

using LegKind = CaveLeg::Kind;

/// Metres: a greater drop is a shaft; and the rock that is left over any roof.
constexpr double least_pitch = 6, least_roof = 5;

Vec3 in_space(glm::dvec2 plan) { return {plan.x, 0, plan.y}; }
Vec3 beside(Vec3 way) { return {-way.z, 0, way.x}; }
double plan_length(Vec3 way) { return glm::length(glm::dvec2(way.x, way.z)); }

CaveSection sized(double half_width, double half_height, double centre, double slot,
                  double channel) {
    return {static_cast<float>(half_width), static_cast<float>(half_height),
            static_cast<float>(centre), static_cast<float>(slot), static_cast<float>(channel)};
}

CaveSection halfway(const CaveSection& a, const CaveSection& b) {
    return {(a.half_width + b.half_width) / 2, (a.half_height + b.half_height) / 2,
            (a.centre + b.centre) / 2, (a.slot + b.slot) / 2, (a.channel + b.channel) / 2};
}

class PassageSweeper {
public:
    PassageSweeper(const Conduits& conduits, const std::function<double(glm::dvec2)>& land,
                   std::uint64_t seed)
        : conduits_(conduits), points_(conduits.points), land_(land), seed_(seed), random_(seed) {}

    std::vector<CaveLeg> sweep() {
        std::vector<CaveStation> stations;
        for (const ConduitPoint& point : points_)
            stations.push_back({point.position, section_at(point)});
        for (std::size_t i = 0; i < points_.size(); ++i) {
            const ConduitPoint& point = points_[i];
            if (point.next == LandNode::none) continue;
            CaveStation end = stations[point.next];
            // Beyond that the water is a surface stream's.
            if (points_[point.next].next == LandNode::none)
                end.position = glm::mix(point.position, end.position, 0.45);
            add_stream(stations[i], end);
            if (point.headroom == 0) continue;
            const double roll = random_.real();
            if (roll < 0.07) {
                add_chamber(point.position + Vec3(0, 0.6, 0), point.headroom, false);
            } else if (roll < 0.2) {
                add_dry_level(point.position + Vec3(0, 0.7, 0), i);
            } else if (roll < 0.27 && is_at_table(point)) {
                add_sump(i);
            }
        }
        for (const CaveStation& chamber : dry_chambers_) add_rimstone(chamber);
        return std::move(legs_);
    }

private:
    static bool is_at_table(const ConduitPoint& point) {
        return point.position.y < point.table + 0.5;
    }

    CaveSection section_at(const ConduitPoint& point) {
        const double channel = std::min(1.1 + 1.6e-3 * std::sqrt(point.flow), 2.6),
                     swell = random_.real(0.85, 1.25);
        if (point.headroom == 0 || is_at_table(point)) {
            const double radius = (channel + 1.7) * swell;
            return sized(radius, 0.9 * radius, 0.55 * radius, 0, channel);
        }
        // One form lasts for some way.
        const double form = line_noise(seed_, (point.position.x + point.position.z) / 90),
                     tallest = std::max(point.headroom - least_roof - 3, 3.0);
        if (form > 0) {
            const double slot = (channel + 0.9) * swell;
            return sized(slot, 2.5, std::min((4 + 5 * form) * swell, tallest), slot, channel);
        }
        return sized((channel + 2.3) * swell, 2.6 * swell, std::min(5.5, tallest), channel + 0.5,
                     channel);
    }

    void add_stream(const CaveStation& from, const CaveStation& to) {
        const Vec3 way = to.position - from.position;
        const double length = plan_length(way);
        if (-way.y < std::min(least_pitch, std::max(0.6 * length, 4.5))) {
            const CaveStation bend{
                from.position + way / 2.0 +
                    beside(way) * (random_.real(-1, 1) * std::min(0.2, 3 / length)),
                halfway(from.section, to.section)};
            legs_.emplace_back(LegKind::stream, from, bend);
            legs_.emplace_back(LegKind::stream, bend, to);
            return;
        }
        const Vec3 onwards = Vec3(way.x, 0, way.z) / (length + 0.01), down(0, way.y, 0);
        const CaveStation lip{from.position + onwards * std::min(0.5 * length, 8.0), from.section};
        const Vec3 fall = lip.position + onwards * (lip.section.channel + 0.4);
        const double radius = random_.real(3.4, 5);
        const CaveStation plunge{fall + onwards * (0.4 * radius) + down,
                                 sized(radius, 3.5, 2.5 - way.y, radius, radius - 1)};
        legs_.emplace_back(LegKind::stream, from, lip);
        legs_.emplace_back(LegKind::fall, CaveStation{fall}, CaveStation{fall + down});
        legs_.emplace_back(LegKind::stream, plunge, plunge);
        legs_.emplace_back(LegKind::stream, CaveStation{plunge.position, to.section}, to);
    }

    /// A loop under the water table, which leaves the stream and comes back to it.
    void add_sump(std::size_t first) {
        int last = static_cast<int>(first);
        for (int step = 0; step < 3 && last != LandNode::none; ++step) last = points_[last].next;
        if (last == LandNode::none || points_[last].headroom < 12) return;
        const Vec3 end = points_[last].position,
                   start(points_[first].position.x, end.y, points_[first].position.z),
                   aside = beside(end - start) * (random_.real() < 0.5 ? 0.35 : -0.35);
        CaveStation from{start, sized(2, 2, -2.6, 0, 0)};
        for (const double part : {0.25, 0.75, 1.0}) {
            const CaveStation to{part == 1 ? end : glm::mix(start, end, part) + aside,
                                 sized(2, 2, part == 1 ? -2.6 : -8, 0, 0)};
            legs_.emplace_back(LegKind::sump, from, to);
            from = to;
        }
    }

    [[nodiscard]] double headroom_at(Vec3 floor) const {
        return land_({floor.x, floor.z}) - floor.y;
    }

    void add_chamber(Vec3 floor, double headroom, bool is_dry) {
        const double radius = random_.real(8, 15);
        const Vec3 along = in_space(conduits_.joints[random_.integer(0, 1)]);
        for (const Vec3 way : {along * 1.5, along * -1.5, beside(along), -beside(along)})
            headroom = std::min(headroom, headroom_at(floor + way * radius));
        const double height = std::min(radius * random_.real(0.6, 0.9), headroom - least_roof - 2);
        if (height < 5) return;
        const CaveSection section = sized(radius, height, 2, 0, 0);
        legs_.emplace_back(LegKind::dry, CaveStation{floor - along * (radius / 2), section},
                           CaveStation{floor + along * (radius / 2), section});
        if (is_dry && random_.real() < 0.7) return dry_chambers_.push_back({floor, section});
        for (int blocks = random_.integer(5, 10); blocks > 0; --blocks) {
            const double ahead = random_.real(-1, 1);
            const Vec3 at = floor + along * (radius * ahead) +
                            beside(along) * (radius * (blocks % 2 - 0.5) * random_.real(0.8, 1.6)),
                       lie{random_.real(0.1, 1), random_.real(-0.4, 0.4), random_.real(-1, 1)};
            const double size = random_.real(0.9, 2.2);
            const CaveSection block = sized(size, 0.7 * size, 0, 1.4 * size, 0);
            legs_.emplace_back(LegKind::block, CaveStation{at + Vec3(0, 0.3 * size, 0), block},
                               CaveStation{at + lie, block});
        }
    }

    /// A stair of pools, which climbs from the middle of a chamber to its wall.
    void add_rimstone(const CaveStation& chamber) {
        const Vec3 way = glm::normalize(Vec3{random_.real(-1, 1), 0, random_.real(0.1, 1)});
        double along = -0.4 * chamber.section.half_width;
        for (int step = 0; step < 4; ++step) {
            const double radius = random_.real(1.7, 2.8) - 0.2 * step;
            along += radius + 0.6;
            for (const double side : {-1, 1}) {
                Vec3 at = chamber.position + way * along + beside(way) * (side * (radius + 0.6));
                at.y = std::ceil(chamber.position.y) + step;
                const CaveStation pool{at, sized(0, 0, 0, 0, radius)};
                const CaveLeg made(LegKind::pool, pool, pool);
                const auto meets = [&](const CaveLeg& leg) {
                    return leg.has_water() &&
                           (leg.kind == LegKind::pool ? plan_length(leg.from.position - at) <
                                                            radius + leg.from.section.channel + 1.1
                                                      : leg.meets(at - radius, at + radius));
                };
                if (along < chamber.section.half_width && std::ranges::none_of(legs_, meets))
                    legs_.push_back(made);
            }
            along += radius + 0.6;
        }
    }

    /// A tube that climbs from the stream to an old level, and follows the joints there.
    void add_dry_level(Vec3 start, std::size_t origin) {
        const double tier = start.y + random_.real(6, 18);
        const int joint = random_.integer(0, 1);
        wander({start, sized(2.4, 2.2, 1.6, 0, 0)}, tier, joint, random_.integer(4, 13), origin);
    }

    void wander(CaveStation from, double tier, int joint, int steps, std::size_t origin) {
        std::array<double, 2> signs{random_.real() < 0.5 ? -1.0 : 1.0,
                                    random_.real() < 0.5 ? -1.0 : 1.0};
        for (int step = 0; step < steps; ++step) {
            const Vec3 along = in_space(conduits_.joints[joint]) * signs[joint];
            const double length = random_.real(7, 13), radius = random_.real(2.1, 3.6);
            CaveStation to{
                from.position + (along + beside(along) * random_.real(-0.55, 0.55)) * length,
                sized(radius, 0.8 * radius, 0.55 * radius + 0.4, 0, 0)};
            to.position.y += std::clamp(tier - from.position.y, -0.3 * length, 0.3 * length) +
                             random_.real(-0.8, 0.8);
            if (headroom_at(to.position) < 2 * radius + least_roof) break;
            legs_.emplace_back(LegKind::dry, from, to);
            from = to;
            if (step > 2 && rejoin(from, origin)) return;
            if (random_.real() < 0.35) joint = 1 - joint;
            if (random_.real() < 0.16) wander(from, tier, 1 - joint, (steps - step) / 2, origin);
        }
        if (steps > 3 && random_.real() < 0.5)
            add_chamber(from.position, headroom_at(from.position), true);
    }

    /// Ends a dry passage at a stream that passes close below it, if one does.
    bool rejoin(const CaveStation& from, std::size_t origin) {
        for (const ConduitPoint& point : points_) {
            const Vec3 way = point.position - from.position;
            if (point.headroom == 0 || plan_length(way) > 20 || way.y > 0 || way.y < -30 ||
                plan_length(point.position - points_[origin].position) < 35)
                continue;
            const bool is_ramp = -way.y < 0.5 * plan_length(way);
            const Vec3 foot = point.position + Vec3(0, 0.7, 0),
                       end = is_ramp ? foot : Vec3(foot.x, from.position.y, foot.z);
            if (headroom_at(end) < 12) continue;
            legs_.emplace_back(LegKind::dry, from, CaveStation{end, from.section});
            const CaveStation shaft{foot, sized(2.8, 2.5, end.y - foot.y + 2, 2.8, 0)};
            if (!is_ramp) legs_.emplace_back(LegKind::dry, shaft, shaft);
            return true;
        }
        return false;
    }

    const Conduits& conduits_;
    const std::vector<ConduitPoint>& points_;
    const std::function<double(glm::dvec2)>& land_;
    std::uint64_t seed_;
    Random random_;  ///< No two draws share an expression whose order the language leaves open.
    std::vector<CaveLeg> legs_;
    std::vector<CaveStation> dry_chambers_;
};

}  // namespace

std::vector<CaveLeg> sweep_passages(const Conduits& conduits,
                                    const std::function<double(glm::dvec2)>& land,
                                    std::uint64_t seed) {
    return PassageSweeper(conduits, land, seed).sweep();
}

}  // namespace karst
