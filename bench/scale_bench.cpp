// How costs grow: with threads, with the size of a job, and with the time played.
#include <fmt/core.h>
#include <malloc.h>

#include <future>

#include "app/game.hpp"
#include "benchmarks.hpp"
#include "core/stopwatch.hpp"
#include "frame_work.hpp"
#include "measure.hpp"

namespace karst {
namespace {

/// From a compiled recipe to the last lit mesh.
double seconds_to_load(const Recipe& recipe, int threads, double view) {
    ThreadPool jobs(threads);
    World world(recipe, jobs);
    const Player player(world);
    const Stopwatch loading;
    Scene(world, {.view = view, .frame_bytes = SIZE_MAX})
        .load({player.eye()}, [](const std::vector<MeshChange>&) {});
    return loading.seconds();
}

/// Single voxels, spread so that there are ten to a chunk. They are made, saved and read back.
double seconds_for_edits(int count) {
    const TempFolder folder;
    WorldFile::create(folder / "w.karst", load_recipe("flat").source);
    ThreadPool jobs(2);
    const Stopwatch all;
    const auto place = [](int i) {
        return VoxelPos{i / 10 % 100 * chunk_edge + i % 10, 3, i / 1000 * chunk_edge};
    };
    {
        World world(folder / "w.karst", Access::write, jobs);
        for (int i = 0; i < count; ++i) world.apply({VoxelBox{place(i), place(i)}, Material{1}});
        world.save();
    }
    const World world(folder / "w.karst", Access::read, jobs);
    for (int i = 0; i < count; ++i) KARST_ASSERT(world.at(place(i)) == Material{1});
    return all.seconds();
}

/// `hills` with more lines, from its text to the last lit mesh.
double seconds_for_hills(const std::string& more) {
    const Stopwatch compiling;
    const Recipe recipe = read_recipe("more", "extends = 'hills'\n" + more, {});
    const double compiled = compiling.seconds();
    return compiled + seconds_to_load(recipe, 2, 128);
}

double seconds_for_materials(int count) {
    std::string text;
    for (int i = 0; i < count; ++i) text += fmt::format("[materials.m{}]\n", i);
    return seconds_for_hills(text);
}

/// Each is a noise that the ground depends on.
double seconds_for_fields(int count) {
    std::string text = "[fields]\n", sum = "20 - y";
    for (int i = 0; i < count; ++i) {
        text += fmt::format("f{} = 'perlin(x / {}, z / 50)'\n", i, 20 + i);
        sum += fmt::format(" + f{}", i);
    }
    return seconds_for_hills(text + fmt::format("[terrain]\ndensity = '{}'\n", sum));
}

}  // namespace

void bench_threads(const char* preset) {
    const Recipe recipe = load_recipe(preset);
    const double view = recipe.atmosphere.sky ? 1024 : 128;
    std::vector<double> shared, apart;
    for (int round = 0; round < 9; ++round) {
        const double one = seconds_to_load(recipe, 1, view);
        shared.push_back(one / seconds_to_load(recipe, 2, view));
        // Two worlds share nothing but the machine, which shows the most that it has to give.
        auto other = std::async(std::launch::async, seconds_to_load, std::cref(recipe), 1, view);
        const double own = seconds_to_load(recipe, 1, view);
        apart.push_back(one / own + one / other.get());
    }
    print({{"name", fmt::format("threads_{}", preset)},
           {"view", view},
           {"two_over_one", tidy(percentile(shared, 0.5))},
           {"two_worlds_over_one", tidy(percentile(apart, 0.5))}});
}

void bench_scale() {
    const auto compare = [](const char* name, int usual, double (*seconds)(int)) {
        std::vector<double> few, many;
        for (int round = 0; round < 3; ++round) {
            few.push_back(seconds(usual));
            many.push_back(seconds(10 * usual));
        }
        print({{"name", fmt::format("scale_{}", name)},
               {"usual", usual},
               {"seconds", tidy(percentile(few, 0.5))},
               {"seconds_for_ten_times", tidy(percentile(many, 0.5))},
               {"peak_megabytes", megabytes("VmHWM:")}});
    };
    compare("materials", 400, seconds_for_materials);
    compare("fields", 40, seconds_for_fields);
    compare("edits", 10000, seconds_for_edits);
    compare("view", 819,
            [](int view) { return seconds_to_load(load_recipe("overworld"), 2, view); });
}

void bench_hour() {
    constexpr int frames_a_second = 30, frames = 3600 * frames_a_second, spans = 12;
    const TempFolder folder;
    WorldFile::create(folder / "w.karst", load_recipe("overworld").source);
    ThreadPool jobs(2);
    World world(folder / "w.karst", Access::write, jobs);
    Game game(world, {.view = SceneOptions::usual_view});
    FrameWork work;
    Random random(1);
    std::array<double, spans> resident{}, allocated{}, terrain{};
    const Vec3 start = game.player().body.feet;
    constexpr std::array deeds = {Action::dig,   Action::place,      Action::dig,
                                  Action::place, Action::next_slot,  Action::next_tool,
                                  Action::undo,  Action::throw_flare};
    double heading = 0;
    for (int frame = 1; frame <= frames; ++frame) {
        // A walk that trends north-east, with a hop into the air each minute to get out of any pit.
        if (frame % (5 * frames_a_second) == 0) heading = random.real(-45, 135);
        if (frame % (60 * frames_a_second) == 0)
            game.player().teleport(game.player().body.feet + Vec3(40, 60, -40));
        game.player().look = {heading + 90, -35};
        if (frame % (frames_a_second / 2) == 0) game.act(deeds[random.next() % deeds.size()]);
        const Vec3 direction = YawPitch{heading, 0}.forward();
        std::vector<MeshChange> changes = game.advance(
            {.along = {direction.x, direction.z}, .jump = true}, 1.0 / frames_a_second);
        work.run(std::move(changes), game.frame(70, 16.0 / 9));
        // The workers get the time that they would have had.
        game.scene().wait(1.0 / frames_a_second);
        if (frame % frames_a_second != 0) continue;
        const auto note = [&](std::array<double, spans>& most, double value) {
            double& so_far = most[(frame - 1) / (frames / spans)];
            so_far = std::max(so_far, tidy(value));
        };
        const struct mallinfo2 heap = mallinfo2();
        note(resident, megabytes("VmRSS:"));
        note(allocated, static_cast<double>(heap.uordblks + heap.hblkhd) / 1e6);
        note(terrain,
             static_cast<double>(game.scene().stats().mesh_bytes + world.lighting().bytes() +
                                 world.chunks().cached_bytes()) /
                 1e6);
    }
    print({{"name", "hour_overworld"},
           {"metres_from_the_start", tidy(glm::distance(start, game.player().body.feet))},
           {"edited_chunks", world.chunks().edited().size()},
           {"most_megabytes_each_five_minutes", resident},
           {"of_which_allocated", allocated},
           {"of_which_terrain", terrain}});
}

}  // namespace karst
