#include <thread>

#include "app/game.hpp"
#include "benchmarks.hpp"
#include "core/profiler.hpp"
#include "core/stopwatch.hpp"
#include "frame_work.hpp"
#include "measure.hpp"
#include "support/shown_pieces.hpp"
#include "voxel/random.hpp"

namespace karst {
namespace {

constexpr double period = 1.0 / 90;

/// The ground, or the sea over it.
std::vector<Vec3> landed(TerrainSampler& sampler, std::vector<Vec3> positions) {
    sampler.set(positions);
    const std::vector<double> heights = sampler.surface();
    for (std::size_t i = 0; i < positions.size(); ++i)
        positions[i].y = std::max(heights[i], 0.0) - 0.5;
    return positions;
}

/// A straight flight over the ground, and at each step of it some random places in view.
struct Route {
    std::vector<Vec3> ground;
    std::vector<std::vector<Vec3>> sights;  ///< For every `sight_steps`.
};
constexpr int sight_steps = 5, sights_a_step = 32;

/// From a recipe of its own, so that the world's caches learn nothing of the way.
Route route_over(const char* preset, Vec3 start, Vec3 step, int steps) {
    const Recipe recipe = load_recipe(preset);
    TerrainSampler sampler(recipe, recipe.tape, 1);
    Random random(1);
    Route route;
    for (int i = 0; i <= steps; ++i) {
        const Vec3 place = start + step * (1.0 * i);
        route.ground.push_back(landed(sampler, {place})[0]);
        if (i % sight_steps != 0) continue;
        std::vector<Vec3> sights(sights_a_step);
        for (Vec3& sight : sights)
            sight = place + YawPitch{random.real(0, 360), 0}.forward() * SceneOptions::usual_view *
                                std::pow(random.real(), 2.0);
        route.sights.push_back(landed(sampler, sights));
    }
    return route;
}

constexpr ChunkBox lit_box{{-6, -2, -6}, {6, 2, 6}};

/// To make and light `lit_box` round the ground at the origin, on one thread.
double seconds_to_light(const char* preset, int seed) {
    ThreadPool jobs(1);
    const World world(load_recipe(preset, seed), jobs);
    const Recipe apart = load_recipe(preset, seed);  // So that the world's caches start cold.
    TerrainSampler sampler(apart, apart.tape, 1);
    const ChunkBox box = lit_box.moved(chunk_of(voxel_at(landed(sampler, {{}})[0])));
    const Stopwatch generating;
    (void)world.lighting().load(box);
    return generating.seconds();
}

/// Seconds, for each round.
struct LoadTimes {
    std::vector<double> playable, complete;
};

/// A new world with its scene.
struct Visit {
    Visit(const char* preset, double view)
        : world(load_recipe(preset), jobs), scene(world, {.view = view, .spindles = true}) {}

    /// As a game would: once a frame, and within its budget.
    void load(const Viewer& viewer, const Stopwatch& clock, LoadTimes& times) {
        const ChunkBox near = chunks_of(bounds_of(Sphere{viewer.eye, 32}));
        do {
            shown.apply(scene.update(viewer));
            if (times.playable.size() == times.complete.size() && scene.stats().is_covered &&
                !near.any_of([&](ChunkPos pos) { return !scene.has_loaded(pos); }))
                times.playable.push_back(clock.seconds());
            std::this_thread::sleep_for(std::chrono::duration<double>(period));
        } while (!scene.is_complete());
        times.complete.push_back(clock.seconds());
    }
    /// Another for each round.
    void load_far_place(int round, const Stopwatch& clock, LoadTimes& times) {
        TerrainSampler sampler(world.recipe(), world.recipe().tape, 1);
        const Vec3 way = YawPitch{72.0 * round, 0}.forward();
        load({landed(sampler, {way * 1e6})[0] + Vec3(0, 2, 0), way}, clock, times);
    }

    ThreadPool jobs{2};
    World world;
    Scene scene;
    ShownPieces shown;  ///< In play these live on the GPU; here they count as memory.
};

/// The median of the rounds' own ratios, since one place costs more than another.
double ratio_of(std::vector<double> seconds, const std::vector<double>& others) {
    std::ranges::transform(seconds, others, seconds.begin(), std::divides());
    return tidy(percentile(seconds, 0.5));
}

}  // namespace

void bench_horizon(const char* preset, double view) {
    LoadTimes spawn, teleport, first_there;
    SceneStats stats;
    for (int round = 0; round < 5; ++round) {
        const Stopwatch loading;
        std::optional<Visit> visit(std::in_place, preset, view);
        const Player player(visit->world);
        visit->load({player.eye(), player.look.forward()}, loading, spawn);
        stats = visit->scene.stats();
        visit->load_far_place(round, {}, teleport);
        visit.reset();

        const Stopwatch loading_there;
        visit.emplace(preset, view).load_far_place(round, loading_there, first_there);
    }
    print({{"name", std::string("horizon_") + preset},
           {"view", view},
           {"playable_seconds", tidy(percentile(spawn.playable, 0.5))},
           {"complete_seconds", tidy(percentile(spawn.complete, 0.5))},
           {"teleport_playable_seconds", tidy(percentile(teleport.playable, 0.5))},
           {"teleport_complete_seconds", tidy(percentile(teleport.complete, 0.5))},
           {"teleport_playable_over_first_load", ratio_of(teleport.playable, first_there.playable)},
           {"teleport_complete_over_first_load", ratio_of(teleport.complete, first_there.complete)},
           {"peak_megabytes", megabytes("VmHWM:")},
           {"lod_nodes", stats.lod_nodes},
           {"triangles", stats.triangles}});
}

void bench_lit_generation(const char* preset) {
    constexpr int seeds = 9, rounds = 3;
    // The two take turns, so that a busy machine slows both alike.
    double seconds = 0, overworld_seconds = 0;
    std::vector<double> rates;
    const double millions = lit_box.volume() * chunk_volume / 1e6;
    for (int seed = 1; seed <= seeds; ++seed) {
        std::vector<double> own, other;
        for (int round = 0; round < rounds; ++round) {
            own.push_back(seconds_to_light(preset, seed));
            other.push_back(seconds_to_light("overworld", seed));
        }
        rates.push_back(millions / percentile(own, 0.5));
        seconds += percentile(own, 0.5);
        overworld_seconds += percentile(other, 0.5);
    }
    print({{"name", std::string("generate_lit_") + preset},
           {"million_voxels_a_second", tidy(seeds * millions / seconds)},
           {"over_overworld", tidy(overworld_seconds / seconds)},
           {"slowest_seed", tidy(percentile(rates, 0))},
           {"fastest_seed", tidy(percentile(rates, 1))}});
}

void bench_journey(const char* preset, double metres) {
    constexpr double speed = 100, clearance = 30;
    ThreadPool jobs(2);
    World world(load_recipe(preset), jobs);
    Game game(world, {.view = SceneOptions::usual_view, .spindles = true});
    const int frames = static_cast<int>(metres / speed / period);
    const auto survey = [&] {
        return route_over(preset, game.player().body.feet,
                          YawPitch{60, 0}.forward() * speed * period, frames);
    };
    // On a worker, whose heap the world then uses again, so that it adds nothing to the memory.
    const Route route = TaskGroup(jobs).start("route", Priority::urgent, survey).get();
    game.player().body.flying = true;
    game.player().look = {60, -10};

    FrameWork work;
    ShownPieces shown;
    // The wall clock also counts the time in which a worker has the main thread's core.
    std::vector<double> own_milliseconds;
    const auto own_clock = [] {
        timespec now{};
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
        return static_cast<double>(now.tv_sec) * 1e3 + static_cast<double>(now.tv_nsec) / 1e6;
    };
    const auto play = [&](int frame) {
        const double own_start = own_clock();
        const ProfileZone zone("frame");
        const Stopwatch main_thread;
        game.player().body.feet = route.ground[frame] + Vec3(0, clearance, 0);
        const std::vector<MeshChange> changes = game.advance({}, period);
        work.run(changes, game.frame(70, 16.0 / 9));
        const double seconds = main_thread.seconds();
        if (frame > 0) own_milliseconds.push_back(own_clock() - own_start);
        shown.apply(changes);
        return seconds * 1000;
    };
    for (play(0); !game.scene().is_complete(); play(0)) game.scene().wait(0.01);

    std::vector<double> milliseconds, memory;
    int holes = 0, looks = 0, in_full = 0;
    const auto begun = std::chrono::steady_clock::now();
    for (int frame = 1; frame <= frames; ++frame) {
        std::this_thread::sleep_until(begun + std::chrono::duration<double>(frame * period));
        milliseconds.push_back(play(frame));
        if (frame % std::max(frames / 10, 1) == 0) memory.push_back(megabytes("VmRSS:"));
        if (frame % sight_steps != 0) continue;
        for (const Vec3 sight : route.sights[frame / sight_steps]) {
            if (glm::distance(sight, game.player().eye()) < SceneOptions::usual_view)
                holes += shown.level_at(sight) ? 0 : 1;
        }
        in_full += shown.level_at(route.ground[frame]) == 0 ? 1 : 0;
        ++looks;
    }
    Json result = spread_of(std::string("journey_") + preset, milliseconds);
    result["cpu_p99_ms"] = tidy(percentile(own_milliseconds, 0.99));
    result.update({{"metres", metres},
                   {"holes", holes},
                   {"places_checked", sights_a_step * looks},
                   {"part_over_chunks", tidy(1.0 * in_full / std::max(looks, 1))},
                   {"megabytes_each_tenth", memory}});
    print(result);
}

}  // namespace karst
