#include "recipe/survey_gaps.hpp"

#include <queue>

namespace karst {
namespace {

using Section = CaveSurvey::Section;
using Measure = std::optional<double> Section::*;
using Neighbours = std::vector<std::vector<std::uint32_t>>;

/// Metres along the legs. A measurement says nothing of a passage that is further off.
constexpr double longest_gap = 200;

struct Source {
    std::uint32_t station;
    double metres;
};

/// Unmeasured stations that are left once the unmeasured dead ends are cut back.
std::vector<bool> find_gaps(const Neighbours& neighbours, const std::vector<bool>& is_measured) {
    std::vector<bool> is_gap = is_measured;
    is_gap.flip();
    std::vector<std::size_t> ways;
    std::vector<std::uint32_t> ends;
    for (std::uint32_t i = 0; i < neighbours.size(); ++i) {
        if (ways.emplace_back(neighbours[i].size()) <= 1 && is_gap[i]) ends.push_back(i);
    }
    while (!ends.empty()) {
        const std::uint32_t end = ends.back();
        ends.pop_back();
        is_gap[end] = false;
        for (const std::uint32_t next : neighbours[end]) {
            if (is_gap[next] && --ways[next] == 1) ends.push_back(next);
        }
    }
    return is_gap;
}

/// The two nearest measured stations of each gap, by Dijkstra's search from all of them at once.
std::vector<std::vector<Source>> find_sources(const CaveSurvey& survey,
                                              const Neighbours& neighbours,
                                              const std::vector<bool>& is_measured) {
    const std::vector<bool> is_gap = find_gaps(neighbours, is_measured);
    using Step = std::tuple<double, std::uint32_t, std::uint32_t>;  // Metres, source and station.
    std::priority_queue<Step, std::vector<Step>, std::greater<>> steps;
    const auto go_on = [&](double metres, std::uint32_t source, std::uint32_t from) {
        for (const std::uint32_t next : neighbours[from]) {
            const double further = metres + glm::distance(survey.stations[from].position,
                                                          survey.stations[next].position);
            if (is_gap[next] && further <= longest_gap) steps.emplace(further, source, next);
        }
    };
    for (std::uint32_t i = 0; i < neighbours.size(); ++i) {
        if (is_measured[i]) go_on(0, i, i);
    }
    std::vector<std::vector<Source>> sources(neighbours.size());
    while (!steps.empty()) {
        const auto [metres, source, station] = steps.top();
        steps.pop();
        std::vector<Source>& known = sources[station];
        if (known.size() == 2 || (known.size() == 1 && known[0].station == source)) continue;
        known.push_back({source, metres});
        go_on(metres, source, station);
    }
    return sources;
}

/// As seen by someone who goes about that way.
Section facing(Section section, Vec3 direction) {
    if (glm::dot(section.direction, direction) >= 0) return section;
    std::swap(section.left, section.right);
    section.direction = -section.direction;
    return section;
}

}  // namespace

void fill_section_gaps(CaveSurvey& survey) {
    Neighbours neighbours(survey.stations.size());
    for (const auto [from, to] : survey.legs) {
        if (from == to) continue;
        neighbours[from].push_back(to);
        neighbours[to].push_back(from);
    }
    const std::vector<CaveSurvey::Station> surveyed = survey.stations;
    for (const auto& [first, second] :
         {std::pair<Measure, Measure>{&Section::left, &Section::right},
          {&Section::up, &Section::up},
          {&Section::down, &Section::down}}) {
        std::vector<bool> is_measured;
        for (const CaveSurvey::Station& station : surveyed)
            is_measured.push_back(station.section && (*station.section).*first &&
                                  (*station.section).*second);
        const auto sources = find_sources(survey, neighbours, is_measured);
        for (std::size_t i = 0; i < sources.size(); ++i) {
            if (sources[i].size() < 2) continue;
            const double part =
                sources[i][0].metres / (sources[i][0].metres + sources[i][1].metres);
            std::optional<Section>& slot = survey.stations[i].section;
            Section& own = slot ? *slot : slot.emplace();
            const Section near = facing(surveyed[sources[i][0].station].section.value(),
                                        own.direction),
                          far = facing(surveyed[sources[i][1].station].section.value(),
                                       near.direction);
            if (const Vec3 direction = glm::mix(near.direction, far.direction, part);
                own.direction == Vec3(0) && direction != Vec3(0) && first != second)
                own.direction = direction / glm::length(direction);
            for (const Measure measure : {first, second}) {
                if (!(own.*measure))
                    own.*measure = glm::mix((near.*measure).value(), (far.*measure).value(), part);
            }
        }
    }
}

}  // namespace karst
