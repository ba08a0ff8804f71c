#include "landform/cave_leg.hpp"

#include <cmath>

namespace karst {
namespace {

/// Metres: of the water in a channel, of the open space over that, and of the rock round it.
constexpr double channel_depth = 1.3, channel_headroom = 3.2, lining = 1.6;
constexpr double fall_radius = 1.3;
/// Metres between two streams' levels, within which the upper has no floor where they cross.
constexpr double least_spill = 1.5, greatest_spill = channel_depth + channel_headroom + 0.5;

glm::dvec2 plan_of(Vec3 point) { return {point.x, point.z}; }

}  // namespace

CaveLeg::CaveLeg(Kind its_kind, const CaveStation& start, const CaveStation& end)
    : kind(its_kind),
      from(start),
      to(end),
      low(glm::min(start.position, end.position)),
      high(glm::max(start.position, end.position)) {
    double wide = fall_radius, up = channel_headroom, down = kind == Kind::pool ? 5 : 3;
    for (const CaveSection& section : {start.section, end.section}) {
        const double along = kind == Kind::block ? 1.8 : 1;
        wide = std::max(
            {wide, along * section.half_width, along * section.slot, section.channel + lining});
        up = std::max<double>(up, section.centre + along * section.half_height);
        if (kind == Kind::sump || kind == Kind::block)
            down = std::max(down, along * section.half_height + lining - section.centre);
    }
    if (kind == Kind::sump) wide += lining;
    if (kind == Kind::block) up = down = wide = std::max({wide, up, down});
    low -= Vec3(wide, down, wide) + reach;
    high += Vec3(wide, up, wide) + reach;
}

void CavePoint::add_block(const CaveLeg& leg) {
    const Vec3 along = glm::normalize(leg.to.position - leg.from.position),
               across = glm::normalize(glm::cross(along, Vec3(0.2, 1, 0.1))),
               out = point_ - leg.from.position;
    const CaveSection& size = leg.from.section;
    rock_ = std::max(
        rock_, std::min({size.slot - std::abs(glm::dot(out, along)),
                         size.half_width - std::abs(glm::dot(out, across)),
                         size.half_height - std::abs(glm::dot(out, glm::cross(along, across)))}));
}

void CavePoint::add(const CaveLeg& leg) {
    using Kind = CaveLeg::Kind;
    if (!leg.meets(point_, point_)) return;
    if (leg.kind == Kind::block) return add_block(leg);
    const glm::dvec2 line = plan_of(leg.to.position - leg.from.position),
                     out = plan_of(point_ - leg.from.position);
    const double squared = glm::dot(line, line),
                 t = squared > 0 ? std::clamp(glm::dot(out, line) / squared, 0.0, 1.0) : 0,
                 aside = glm::length(out - line * t),
                 drop = leg.from.position.y - leg.to.position.y;
    if (leg.kind == Kind::fall) {
        const double inside = std::min({fall_radius - aside, leg.from.position.y + 1 - point_.y,
                                        point_.y - leg.to.position.y + 1});
        wet_ = std::max(wet_, inside);
        if (inside > 0) fall_top_ = std::max(fall_top_, leg.from.position.y);
        return;
    }
    const auto between = [&](float CaveSection::*size) {
        return leg.from.section.*size + (leg.to.section.*size - leg.from.section.*size) * t;
    };
    const double level =
                     leg.kind == Kind::sump ? leg.to.position.y : leg.from.position.y - drop * t,
                 up = point_.y - level, channel = between(&CaveSection::channel);
    // A pool's surface is low enough for the smooth rock of its rim to hide its square corners.
    const double surface = leg.kind == Kind::pool ? level - 0.3 : level;
    const auto wet_to = [&](glm::dvec2 current) {
        if (std::tie(surface, current.x, current.y) < std::tie(level_, current_.x, current_.y))
            std::tie(level_, current_) = std::pair(surface, current);
    };
    if (leg.kind == Kind::pool) {
        wet_ = std::max(wet_, std::min({channel - aside, up + 1.4, 1.5 - up}));
        rock_ = std::max(
            rock_, std::min({channel + 1.1 - aside + 0.3 * std::min(-up, 1.5), 0.1 - up, up + 5}));
        if (aside < channel + 0.5 && std::abs(up) < 1.5) wet_to({});
        return;
    }
    const double wide = between(&CaveSection::half_width),
                 high = between(&CaveSection::half_height),
                 over = up - between(&CaveSection::centre),
                 part = std::sqrt(aside * aside / (wide * wide) + over * over / (high * high)),
                 radius = std::sqrt(aside * aside + over * over);
    // Measured along the ray from the tube's middle, and held within the leg's box.
    const double tube = std::min(
        {part > 1e-9 ? radius / part - radius : high, wide - aside, high - std::abs(over)});
    if (leg.kind == Kind::sump) {
        wet_ = std::max(wet_, tube);
        rock_ = std::max(rock_, std::min(tube + lining, 0.6 - up));
        if (tube > -0.5) wet_to({});
        return;
    }
    const double length = std::sqrt(squared), slope = drop / (length + 0.1),
                 bank = leg.kind == Kind::stream ? 0.6 + 1.1 * slope : 0;
    air_ = std::max(
        air_,
        std::min(std::max(tube, std::min(between(&CaveSection::slot) - aside, -over)), up - bank));
    if (leg.kind == Kind::dry) return;
    wet_ = std::max(wet_, std::min({channel - aside, up + channel_depth, channel_headroom - up}));
    rock_ = std::max(rock_,
                     std::min({channel + lining - aside, bank - up, up + channel_depth + lining}));
    if (aside < channel + 0.5 && up > -channel_depth - 0.5 && up < channel_headroom + 0.5)
        wet_to(line * (speed_down(slope) / (length + 1e-9)));
    if (aside < channel && up < 0.5 && up > -greatest_spill) overhead_ = std::max(overhead_, level);
}

std::optional<double> CavePoint::level() const {
    if (fall_top_ > -infinity) return fall_top_;
    if (level_ == infinity) return std::nullopt;
    // A stream with no floor pours into the one below.
    const double gap = overhead_ - level_;
    return gap > least_spill && gap < greatest_spill ? overhead_ : level_;
}

}  // namespace karst
