#include "landform/banks.hpp"

namespace karst {

Banks::Banks(std::span<const Reach* const> reaches, glm::dvec2 place, double reach,
             double least_half_width, const DrainageSettings& settings)
    : shore(reach) {
    const double sea = settings.beds.plain(settings.sea) + 0.01;
    // Of the reaches that cover the place, a lake's level holds, and else the lowest.
    std::tuple<bool, double, double, double, double> best{true, no_height, 0, 0, 0};
    const Reach* chief = nullptr;
    double deepest = 0;
    for (const Reach* one : reaches) {
        const glm::dvec2 line = one->to - one->from, out = place - one->from;
        const double half_width = std::max<double>(one->half_width, least_half_width),
                     t = std::clamp(glm::dot(out, line) / (glm::dot(line, line) + 1e-9), 0.0, 1.0);
        const glm::dvec2 aside = out - line * t;
        const double squared = glm::dot(aside, aside);
        if (squared >= (half_width + reach) * (half_width + reach)) continue;
        const double away = std::sqrt(squared) - half_width, surface = one->level - one->drop * t;
        if (std::pair(away, surface) < std::pair(shore, level))
            std::tie(shore, level) = std::pair(away, surface);
        if (away < 0) {
            deepest = std::max(deepest, one->depth * (1 - squared / (half_width * half_width)));
            if (const std::tuple rank{!one->is_still, surface, t, line.x, line.y}; rank < best)
                std::tie(best, chief) = std::pair(rank, one);
            continue;
        }
        // The limits part ever faster, and so end with no seam.
        const auto leeway = [&](double metres) {
            return metres *
                   (std::max(0.5, 1.2 * one->slope) + 0.6 * metres / (reach - away + 1e-3));
        };
        highest = std::min(highest, surface + leeway(away));
        if (surface > sea)
            lowest =
                std::max(lowest, surface + 1.1 * one->slope - leeway(std::max(away - 1.2, 0.0)));
    }
    // A bank reaches the centre of the voxel beside the water's top one.
    constexpr double freeboard = 0.55;
    const Beds& beds = settings.beds;
    if (chief != nullptr) {
        level = std::get<1>(best);
        // A fall's bed lies low enough for its water to meet that of the next column.
        highest = beds.mapped(level - 1.5 * chief->slope) - 0.6 - deepest;
        lowest = chief->is_still ? -no_height : highest;
    } else {
        if (highest < no_height) highest = std::min(beds.mapped(highest) + freeboard, no_height);
        if (lowest > -no_height) lowest = std::max(beds.mapped(lowest) + freeboard, -no_height);
    }
    if (shore == reach) return;
    const double plain = level;
    level = std::floor(beds.mapped(plain) * 64 + 0.5) / 64;
    if (chief == nullptr || chief->is_still) return;
    // It leans towards the middle of the stream.
    const glm::dvec2 line = chief->to - chief->from,
                     way = chief->to - place +
                           line * (2 * chief->half_width / (glm::length(line) + 1e-9));
    current = way * (speed_down(beds.mapped(plain + chief->slope) - beds.mapped(plain)) /
                     (glm::length(way) + 1e-9));
}

}  // namespace karst
