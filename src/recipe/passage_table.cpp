#include "recipe/passage_table.hpp"

#include <fmt/core.h>

#include <glm/common.hpp>
#include <glm/vector_relational.hpp>
#include <map>
#include <span>
#include <unordered_map>
#include <utility>

namespace karst {
namespace {

/// Whether the line between two points passes through a box.
bool crosses(Vec3 from, Vec3 to, Vec3 low, Vec3 high) {
    double enters = 0, leaves = 1;
    for (int axis = 0; axis < 3; ++axis) {
        if (std::max(from[axis], to[axis]) < low[axis] ||
            std::min(from[axis], to[axis]) > high[axis])
            return false;
        if (from[axis] == to[axis]) continue;
        const double a = (low[axis] - from[axis]) / (to[axis] - from[axis]),
                     b = (high[axis] - from[axis]) / (to[axis] - from[axis]);
        enters = std::max(enters, std::min(a, b));
        leaves = std::min(leaves, std::max(a, b));
    }
    return enters <= leaves;
}

/// Counts the legs that pass through cubes, each in those of about its own width.
class Crowds {
public:
    /// Returns the greatest count along it.
    int add(Vec3 from, Vec3 to, double margin) {
        const int level = std::max(std::ilogb(margin / 16), 0);
        const double shrink = std::ldexp(1, -level);
        const int steps = 1 + static_cast<int>(glm::length(to - from) * shrink / chunk_edge);
        int most = 0;
        std::optional<ChunkPos> last;
        for (int i = 0; i <= steps; ++i) {
            const ChunkPos cube =
                chunk_of(voxel_at((from + (to - from) * (1.0 * i / steps)) * shrink));
            if (std::exchange(last, cube) != cube) most = std::max(most, ++counts_[level][cube]);
        }
        return most;
    }

private:
    std::map<int, std::unordered_map<ChunkPos, int, ChunkPosHash>> counts_;
};

}  // namespace

PassageTable::Ring PassageTable::ring_at(const CaveSurvey::Station& station,
                                         const PassageSizes& sizes) {
    const CaveSurvey::Section section = station.section.value_or(CaveSurvey::Section{});
    const auto metres = [&](std::optional<double> given, std::size_t which) {
        return std::min(given.value_or(sizes.usual[which] / 2), max_half_size);
    };
    const double left = metres(section.left, 0), right = metres(section.right, 0),
                 up = metres(section.up, 1), down = metres(section.down, 1);
    constexpr double thinnest = 0.1;
    // A low passage keeps its floor, and gains its headroom above.
    const double half_height = std::max({up + down, sizes.least[1], thinnest}) / 2;
    return {station.position +
                Vec3(-section.direction.z, 0, section.direction.x) * ((right - left) / 2) +
                Vec3(0, half_height - down, 0),
            std::max({left + right, sizes.least[0], thinnest}) / 2, half_height};
}

double PassageTable::depth_in(const Ring& from, const Ring& to, Vec3 point) {
    // The nearest place on the line, in a space where the passage is as high as it is wide.
    const Vec3 stretch(1, (from.half_width + to.half_width) / (from.half_height + to.half_height),
                       1);
    const Vec3 line = to.middle - from.middle, direction = line * stretch;
    const double squared = glm::dot(direction, direction);
    const double t =
        squared > 0
            ? std::clamp(glm::dot((point - from.middle) * stretch, direction) / squared, 0.0, 1.0)
            : 0;
    const Vec3 out = point - from.middle - line * t;
    const double wide = from.half_width + (to.half_width - from.half_width) * t,
                 high = from.half_height + (to.half_height - from.half_height) * t;
    const double across = (out.x * out.x + out.z * out.z) / (wide * wide),
                 upright = out.y * out.y / (high * high);
    const double part = std::sqrt(std::sqrt(across * across + upright * upright));
    const double deepest = std::min({wide, high, reach});
    return part > 1e-9 ? std::min(glm::length(out) * (1 / part - 1), deepest) : deepest;
}

PassageTable::PassageTable(const CaveSurvey& survey, const PassageSizes& sizes, Vec3 origin,
                           const std::string& file) {
    if (survey.length() > max_length)
        throw InputError(
            {file},
            fmt::format("its legs are longer than the limit of {} km in all", max_length / 1000),
            "mend any station that is fixed in the wrong place, or import a part");
    Crowds crowds;
    for (const auto [first, second] : survey.legs) {
        Leg leg{ring_at(survey.stations[first], sizes), ring_at(survey.stations[second], sizes)};
        leg.from.middle -= origin;
        leg.to.middle -= origin;
        const double wide = std::max(leg.from.half_width, leg.to.half_width);
        // With a little over, for rounding.
        leg.margin =
            Vec3(wide, std::max(leg.from.half_height, leg.to.half_height), wide) + (reach + 0.01);
        legs_.push_back(leg);
        if (crowds.add(leg.from.middle, leg.to.middle, std::max(leg.margin.x, leg.margin.y)) >
            max_crowd)
            throw InputError(
                {file},
                fmt::format("it has more than the limit of {} legs through one place", max_crowd),
                "flag the splays as such, and process it again");
    }
    grow(0, static_cast<std::uint32_t>(legs_.size()));
}

void PassageTable::grow(std::uint32_t first, std::uint32_t count) {
    const std::span<Leg> legs = std::span(legs_).subspan(first, count);
    Box box{Vec3(largest_value), Vec3(-largest_value)};
    for (const Leg& leg : legs)
        box = {glm::min(box.low, glm::min(leg.from.middle, leg.to.middle) - leg.margin),
               glm::max(box.high, glm::max(leg.from.middle, leg.to.middle) + leg.margin)};
    const std::size_t own = branches_.size();
    branches_.push_back({box, first, count > 4 ? 0 : count});
    if (count > 4) {
        const Vec3 size = box.high - box.low;
        const int axis = size.x > std::max(size.y, size.z) ? 0 : size.y > size.z ? 1 : 2;
        std::ranges::nth_element(legs, legs.begin() + count / 2, {}, [&](const Leg& leg) {
            return leg.from.middle[axis] + leg.to.middle[axis];
        });
        grow(first, count / 2);
        grow(first + count / 2, count - count / 2);
    }
    branches_[own].next = static_cast<std::uint32_t>(branches_.size());
}

template <class Visit>
bool PassageTable::any_near(const Box& box, Visit visit) const {
    for (std::size_t i = 0; i < branches_.size();) {
        const Branch& branch = branches_[i];
        const bool misses = glm::any(glm::lessThan(branch.box.high, box.low)) ||
                            glm::any(glm::lessThan(box.high, branch.box.low));
        i = misses ? branch.next : i + 1;
        for (const Leg& leg : std::span(legs_).subspan(branch.first, misses ? 0 : branch.count)) {
            if (crosses(leg.from.middle, leg.to.middle, box.low - leg.margin,
                        box.high + leg.margin) &&
                visit(leg))
                return true;
        }
    }
    return false;
}

void PassageTable::sample(const std::array<Operand, 3>& at, double* out, int count) const {
    constexpr int batch = 8;
    constexpr double far = 4.0 * world_limit;  // Keeps every product finite.
    for (int first = 0; first < count; first += batch) {
        std::array<Vec3, batch> points{};
        Box box{Vec3(far), Vec3(-far)};
        for (int i = 0; i < batch; ++i) {
            points[i] =
                glm::clamp(Vec3(at[0][first + i], at[1][first + i], at[2][first + i]), -far, far);
            box = {glm::min(box.low, points[i]), glm::max(box.high, points[i])};
        }
        std::fill_n(out + first, batch, -reach);
        any_near(box, [&](const Leg& leg) {
            for (int i = 0; i < batch; ++i)
                out[first + i] = std::max(out[first + i], depth_in(leg.from, leg.to, points[i]));
            return std::count(out + first, out + first + batch, reach) == batch;
        });
    }
}

Interval PassageTable::bounds(const std::array<Interval, 3>& box) const {
    const bool is_near =
        any_near({{box[0].low, box[1].low, box[2].low}, {box[0].high, box[1].high, box[2].high}},
                 [](const Leg&) { return true; });
    return {-reach, is_near ? reach : -reach};
}

}  // namespace karst
