#include <thread>

#include "app/game.hpp"
#include "benchmarks.hpp"
#include "core/stopwatch.hpp"
#include "frame_work.hpp"
#include "measure.hpp"
#include "recipe/catalog.hpp"
#include "scene/light_baker.hpp"
#include "world/queries.hpp"

namespace karst {
namespace {

/// Houses with stair roofs, slab floors, panes, doors, ladders and fences, each turned its own way.
VoxelBox build_town(World& world, int houses_across) {
    Console console(world);
    std::vector<std::string> lines = {"fill 2 0 2 10 3 8 brick",
                                      "fill 3 0 3 9 3 7 air",
                                      "fill 3 3 3 9 3 7 oak_slab[type=top]",
                                      "fill 3 0 3 3 3 3 ladder[facing=south]",
                                      "fill 4 1 2 8 2 2 glass_pane",
                                      "fill 4 1 8 5 2 8 glass_pane",
                                      "set 8 1 8 air",
                                      "set 8 0 8 oak_door",
                                      "fill 0 0 0 12 0 0 oak_fence",
                                      "fill 0 0 12 12 0 12 oak_fence",
                                      "fill 0 0 0 0 0 12 oak_fence",
                                      "fill 12 0 0 12 0 12 oak_fence",
                                      "fill 1 8 5 11 8 5 stone_slab"};
    for (int step = 0; step < 4; ++step) {
        lines.push_back(
            fmt::format("fill 1 {0} {1} 11 {0} {1} oak_stairs[facing=south]", 4 + step, 1 + step));
        lines.push_back(
            fmt::format("fill 1 {0} {1} 11 {0} {1} oak_stairs[facing=north]", 4 + step, 9 - step));
    }
    lines.emplace_back("copy 0 0 0 12 8 12");
    for (int i = 1; i < houses_across * houses_across; ++i)
        lines.push_back(fmt::format("paste clipboard {} 0 {} turn {}", i % houses_across * 15,
                                    i / houses_across * 15, i * 7 % 4 * 90));
    for (const std::string& line : lines) (void)console.run(line, {});
    return {{}, {15 * houses_across, 8, 15 * houses_across}};
}

/// Of all that makes the chunks ready to draw, and of their geometry alone.
std::pair<double, double> seconds_to_mesh(World& world, const VoxelBox& box, std::size_t& quads) {
    std::vector<std::pair<Neighbourhood, LightAround>> chunks;
    std::deque<LightLease> leases;
    chunks_of(box.grown(1)).for_each([&](ChunkPos pos) {
        chunks.emplace_back(Neighbourhood{world.chunks().chunks_around(pos), world.materials()},
                            world.lighting().around(pos, leases.emplace_back()));
    });
    ChunkMesher mesher;
    LightBaker baker;
    const auto time = [&](bool with_light) {
        return measure([&] {
                   quads = 0;
                   for (const auto& [around, light] : chunks) {
                       const ChunkMesh mesh = mesher.mesh(around);
                       quads += mesh.quads();
                       if (with_light) (void)baker.bake(mesh, around, light);
                   }
               })
            .seconds;
    };
    return {time(true), time(false)};
}

void bench_town() {
    ThreadPool jobs(2);
    World world(load_recipe("flat"), jobs);
    const VoxelBox box = build_town(world, 23);
    const std::vector<std::int64_t> counts = count_voxels(world, box);
    std::int64_t shaped = 0;
    for (std::size_t i = 0; i < counts.size(); ++i)
        shaped += world.materials().is_boxes(static_cast<Material>(i)) ? counts[i] : 0;
    std::size_t quads = 0, cube_quads = 0;
    const auto [lit, bare] = seconds_to_mesh(world, box, quads);
    world.adopt_materials(lacking_for("glass", world.materials(), {}));
    for (const auto& [from, to] : {std::pair{"oak_stairs", "planks"},
                                   {"oak_slab", "planks"},
                                   {"oak_fence", "planks"},
                                   {"oak_door", "sand"},
                                   {"ladder", "dirt"},
                                   {"stone_slab", "stone"},
                                   {"glass_pane", "glass"}})
        (void)Console(world).run(
            fmt::format("replace 0 0 0 {} {} {} {} {}", box.max.x, box.max.y, box.max.z, from, to),
            {});
    const auto [cubes_lit, cubes_bare] = seconds_to_mesh(world, box, cube_quads);
    print({{"name", "town"},
           {"shaped_blocks", shaped},
           {"quads", quads},
           {"cube_quads", cube_quads},
           {"ms", tidy(1000 * bare)},
           {"over_cubes", tidy(bare / cubes_bare)},
           {"with_light_ms", tidy(1000 * lit)},
           {"with_light_over_cubes", tidy(lit / cubes_lit)}});
}

/// Plays at 90 frames a second until `is_done`, which is part of each frame. Gives each frame's
/// milliseconds, and raises `most_running` to the most that this thread has had of a core in one.
std::vector<double> play_until(Game& game, FrameWork& work, const std::function<bool()>& is_done,
                               double* most_running = nullptr) {
    const auto running = [] {
        timespec time{};
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
        return 1e3 * static_cast<double>(time.tv_sec) + 1e-6 * static_cast<double>(time.tv_nsec);
    };
    std::vector<double> milliseconds;
    for (bool goes_on = true; goes_on;) {
        const Stopwatch frame;
        const double before = running();
        goes_on = !is_done();
        std::vector<MeshChange> changes = game.advance({}, 1.0 / 90);
        work.run(std::move(changes), game.frame(70, 16.0 / 9));
        milliseconds.push_back(1000 * frame.seconds());
        if (most_running != nullptr) *most_running = std::max(*most_running, running() - before);
        if (goes_on)
            std::this_thread::sleep_for(std::chrono::duration<double>(1.0 / 90 - frame.seconds()));
    }
    return milliseconds;
}

void bench_paste() {
    ThreadPool jobs(2);
    World world(load_recipe("hills"), jobs);
    Game game(world, {});
    FrameWork work;
    game.player().teleport({0, 150, 0});
    game.player().body.flying = true;
    (void)game.console().run("copy 0 -60 0 99 39 99", {});
    for (int turn = 0; turn < 3; ++turn) {
        play_until(game, work, [&] { return game.scene().is_complete(); });
        const Stopwatch all;
        Console::PendingAnswer pending;
        std::optional<std::string> answer;
        double running = 0;
        std::vector<double> frames = play_until(
            game, work,
            [&] {
                if (!pending)
                    pending = game.console().start(fmt::format("paste clipboard {} 120 10 turn {}",
                                                               110 * turn - 160, 90 * turn),
                                                   {}, Answer::polled);
                return (answer = pending(false)).has_value();
            },
            &running);
        const double pasted = all.seconds();
        std::ranges::copy(play_until(
                              game, work, [&] { return game.scene().is_complete(); }, &running),
                          std::back_inserter(frames));
        print({{"name", "paste_million"},
               {"turn", 90 * turn},
               {"answer", Json::parse(answer.value())},
               {"seconds", tidy(pasted)},
               {"worst_frame_cpu_ms", tidy(running)},
               {"shown_seconds", tidy(all.seconds())},
               {"worst_frame_ms", tidy(percentile(frames, 1))}});
    }
}

void bench_map(const char* preset) {
    ThreadPool jobs(2);
    World world(load_recipe(preset), jobs);
    Game game(world, {});
    FrameWork work;
    play_until(game, work, [&] { return game.scene().is_complete(); });
    const Stopwatch opening;
    game.act(Action::map);
    const std::vector<double> frames = play_until(game, work, [&] {
        (void)game.chart().draw(game.map_view());
        return game.chart().is_complete();
    });
    print({{"name", fmt::format("map_{}", preset)},
           {"complete_ms", tidy(1000 * opening.seconds())},
           {"worst_frame_ms", tidy(percentile(frames, 1))}});
}

}  // namespace

void bench_building() {
    bench_town();
    bench_paste();
    for (const char* preset : {"overworld", "hills", "dungeon", "ice-cave"}) bench_map(preset);
}

}  // namespace karst
