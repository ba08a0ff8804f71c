// The measures of a cave network are those of Collon et al., "Statistical metrics for the
// characterization of karst network geometry and topology", 2017, with slope and size added.
#include <utility>

#include "benchmarks.hpp"
#include "formats/survex.hpp"
#include "landform/drainage.hpp"
#include "measure.hpp"
#include "recipe/recipe.hpp"

namespace karst {
namespace {

/// Adds a massif's passages as a caver would survey them: along their floors, and down each pitch.
void survey_massif(const Massif& massif, CaveSurvey& survey) {
    const std::size_t first = survey.stations.size();
    const auto station = [&](const CaveStation& at) {
        for (std::size_t i = first; i < survey.stations.size(); ++i) {
            if (glm::distance(survey.stations[i].position, at.position) < 1)
                return static_cast<std::uint32_t>(i);
        }
        const double half_width = std::max(at.section.half_width, at.section.slot);
        survey.stations.push_back(
            {at.position, CaveSurvey::Section{half_width, half_width,
                                              at.section.centre + at.section.half_height, 0}});
        return static_cast<std::uint32_t>(survey.stations.size() - 1);
    };
    const auto add = [&](const CaveStation& from, const CaveStation& to) {
        const std::array ends{station(from), station(to)};
        if (ends[0] != ends[1]) survey.legs.push_back(ends);
    };
    for (std::size_t i = 0; i < massif.legs.size(); ++i) {
        const CaveLeg& leg = massif.legs[i];
        const bool is_passage = leg.kind == CaveLeg::Kind::stream ||
                                leg.kind == CaveLeg::Kind::sump ||
                                (leg.kind == CaveLeg::Kind::dry && !leg.from.section.is_chamber());
        if (leg.kind == CaveLeg::Kind::fall) {
            const CaveStation &lip = massif.legs[i - 1].to, &foot = massif.legs[i + 2].from;
            const CaveStation over{{foot.position.x, lip.position.y, foot.position.z}, lip.section};
            add(lip, over);
            add(over, foot);
        } else if (leg.kind == CaveLeg::Kind::dry && leg.from.position == leg.to.position) {
            add(massif.legs[i - 1].to, leg.from);
        } else if (is_passage) {
            add(leg.from, leg.to);
        }
    }
}

void describe(const std::string& name, const CaveSurvey& survey) {
    std::vector<std::vector<std::uint32_t>> links(survey.stations.size());
    double climbed = 0, steep = 0;
    for (const auto [from, to] : survey.legs) {
        links[from].push_back(to);
        links[to].push_back(from);
        const Vec3 way = survey.stations[to].position - survey.stations[from].position;
        const double dip = glm::degrees(std::atan2(std::abs(way.y), std::hypot(way.x, way.z)));
        climbed += dip * glm::length(way);
        steep += dip > 60 ? glm::length(way) : 0;
    }
    // A branch runs between junctions and dead ends. Each is met once from either end.
    double branches = 0, tortuosity = 0, junctions = 0;
    for (std::uint32_t start = 0; start < links.size(); ++start) {
        if (links[start].size() == 2) continue;
        junctions += links[start].size() > 2 ? 1 : 0;
        for (std::uint32_t at : links[start]) {
            const auto gap = [&](std::uint32_t a, std::uint32_t b) {
                return glm::distance(survey.stations[a].position, survey.stations[b].position);
            };
            double length = gap(start, at);
            for (std::uint32_t last = start; links[at].size() == 2; length += gap(last, at))
                last = std::exchange(at, links[at][links[at][0] == last ? 1 : 0]);
            if (at == start) continue;
            ++branches;
            tortuosity += length / gap(start, at);
        }
    }
    std::vector<double> widths, heights;
    for (const CaveSurvey::Station& station : survey.stations) {
        if (!station.section) continue;
        widths.push_back(station.section->left.value_or(0) + station.section->right.value_or(0));
        heights.push_back(station.section->up.value_or(0) + station.section->down.value_or(0));
    }
    const double metres = survey.length();
    print({{"name", "cave_" + name},
           {"kilometres", tidy(metres / 1000)},
           {"junctions_a_kilometre", tidy(junctions / metres * 1000)},
           {"mean_branch_metres", tidy(2 * metres / branches)},
           {"tortuosity", tidy(tortuosity / branches)},
           {"mean_dip_degrees", tidy(climbed / metres)},
           {"part_in_shafts", tidy(steep / metres)},
           {"median_width", widths.empty() ? Json() : Json(tidy(percentile(widths, 0.5)))},
           {"median_height", heights.empty() ? Json() : Json(tidy(percentile(heights, 0.5)))}});
}

}  // namespace

void bench_cave_shapes(const std::vector<std::string>& surveys) {
    CaveSurvey ours;
    for (int seed = 1; seed <= 20; ++seed)
        survey_massif(*load_recipe("karst", seed).drainage->massif({0, -1}), ours);
    describe("karst", ours);
    for (const std::string& file : surveys)
        describe(Path(file).stem().string(),
                 read_survex(read_file(file, std::size_t{1} << 28), file));
}

}  // namespace karst
