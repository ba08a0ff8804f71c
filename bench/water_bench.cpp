#include "benchmarks.hpp"
#include "measure.hpp"
#include "support/water_walks.hpp"

namespace karst {

void bench_waters(const char* preset) {
    constexpr int seeds = 20;
    constexpr std::size_t sources_a_seed = 1000;
    std::size_t arrived = 0, rose = 0, lost = 0, caves = 0, through = 0, walls = 0;
    double metres = 0;

    for (int seed = 1; seed <= seeds; ++seed) {
        const Recipe recipe = load_recipe(preset, seed);
        const auto note = [&](const char* what, Vec3 at) {
            fmt::print(stderr, "seed {}: {} at {:.0f},{:.0f},{:.0f}\n", seed, what, at.x, at.y,
                       at.z);
        };
        std::size_t followed = 0;
        StreamFollower ends(recipe);
        for (int i = 0; followed < sources_a_seed; ++i) {
            std::vector<glm::dvec2> sources =
                sources_of(*recipe.drainage->massif({i % 8 - 4, i / 8 - 4}));
            sources.resize(std::min(sources.size(), sources_a_seed - followed));
            followed += sources.size();
            for (const glm::dvec2 source : sources) ends.follow(source);
        }
        arrived += ends.arrived;
        rose += ends.rose.size();
        lost += ends.lost.size();
        metres += ends.metres;
        if (!ends.rose.empty()) note("rose", {ends.rose[0].x, 0, ends.rose[0].y});
        if (!ends.lost.empty()) note("lost", {ends.lost[0].x, 0, ends.lost[0].y});
        const std::shared_ptr<const Massif> massif = recipe.drainage->massif({0, -1});
        GeneratedVoxels voxels(recipe);
        for (std::size_t i = 0; i < massif->conduits.size(); ++i) {
            if (!massif->conduits[i].is_sink) continue;
            const CaveWalk walk = walk_cave(voxels, *massif, i);
            ++caves;
            through += walk.arrives ? 1 : 0;
            walls += walk.walls.size();
            if (!walk.arrives) note("blocked", corner_of(walk.farthest));
            if (!walk.walls.empty()) note("wall", corner_of(walk.walls[0]));
        }
    }
    print({{"name", std::string("waters_") + preset},
           {"streams_that_arrive", arrived},
           {"streams_that_rise", rose},
           {"streams_that_are_lost", lost},
           {"kilometres", tidy(metres / 1000)},
           {"sinkholes", caves},
           {"followed_to_a_spring", through},
           {"walls_of_water", walls}});
}

}  // namespace karst
