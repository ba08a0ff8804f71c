#include <thread>

#include "app/game.hpp"
#include "benchmarks.hpp"
#include "core/stopwatch.hpp"
#include "frame_work.hpp"
#include "measure.hpp"
#include "voxel/random.hpp"

namespace karst {
namespace {

void play_frame(FrameWork& work, Game& game, const Movement& movement, double seconds) {
    std::vector<MeshChange> changes = game.advance(movement, seconds);
    work.run(std::move(changes), game.frame(70, 16.0 / 9));
}

/// Digs or builds on the ground somewhere below the player.
bool edit_below(Game& game, Random& random) {
    const auto hit = raycast(game.world(), game.player().eye(),
                             {random.real(-0.3, 0.3), -1, random.real(-0.3, 0.3)}, 256);
    if (!hit) return false;
    const bool digs = random.integer(0, 1) == 0;
    const VoxelPos voxel = digs ? hit->voxel : voxel_at(corner_of(hit->voxel) + hit->normal);
    return game.world().apply(
               {VoxelBox{voxel, voxel}, digs ? Material::air : game.tools().selected()}) > 0;
}

void fly(World& world, double metres) {
    constexpr double speed = 30, frame_seconds = 1.0 / 90, edits_a_second = 20;
    Game game(world, {});
    game.player().teleport({0, 116, 0});
    game.player().body.flying = true;
    game.player().turn(90, -20);
    FrameWork work;
    do {
        play_frame(work, game, {}, 0);
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
    } while (!game.scene().is_complete());

    Random random(1);
    std::vector<double> milliseconds, stalls, memory, queued;
    int edits = 0;
    const auto start = std::chrono::steady_clock::now();
    const int frames = static_cast<int>(metres / speed / frame_seconds);
    for (int frame = 1; frame <= frames; ++frame) {
        const double now = frame * frame_seconds;
        std::this_thread::sleep_until(start + std::chrono::duration<double>(now));
        const Stopwatch main_thread;
        if (edits < now * edits_a_second && edit_below(game, random)) ++edits;
        play_frame(work, game, {.along = {speed / Body::fly_sprint_speed, 0}, .sprint = true},
                   frame_seconds);
        milliseconds.push_back(main_thread.seconds() * 1000);
        stalls.push_back(longest_stall_ms(0.0002));
        queued.push_back(static_cast<double>(game.scene().stats().queued));
        if (frame % std::max(frames / 10, 1) == 0) memory.push_back(megabytes("VmRSS:"));
    }
    print({{"name", "flight_hills"},
           {"metres", tidy(game.player().body.feet.x)},
           {"edits", edits},
           {"median_ms", tidy(percentile(milliseconds, 0.5))},
           {"p99_ms", tidy(percentile(milliseconds, 0.99))},
           {"worst_ms", tidy(percentile(milliseconds, 1))},
           {"machine_stall_p99_ms", tidy(percentile(stalls, 0.99))},
           {"machine_stall_worst_ms", tidy(percentile(stalls, 1))},
           {"median_queued", percentile(queued, 0.5)},
           {"megabytes_each_tenth", memory}});
}

}  // namespace

void bench_generation() {
    const Recipe recipe = load_recipe("hills");
    Generator generator(recipe);
    const VoxelBox box{{0, -64, 0}, {127, 63, 127}};
    const std::vector<ChunkPos> positions =
        list_chunks(box, WorldEditor::max_edit_chunks, "a benchmark");
    std::size_t bytes = 0;
    const Timing timing = measure([&] {
        bytes = 0;
        for (const ChunkPos pos : positions) bytes += generator.generate(pos).bytes();
    });
    print({{"name", "generate_hills"},
           {"cu", tidy(timing.cu / box.volume() * 1e6)},
           {"million_voxels_a_second", tidy(box.volume() / 1e6 / timing.seconds)},
           {"bytes_a_chunk", bytes / positions.size()}});
}

void bench_brush() {
    ThreadPool jobs(2);
    World world(load_recipe("ice-cave"), jobs);
    Player player(world);
    Scene scene(world, {.view = 96});
    const Viewer viewer{player.eye()};
    scene.load(viewer, [](const std::vector<MeshChange>&) {});
    Random random(1);
    std::vector<double> milliseconds;
    while (milliseconds.size() < 300) {
        player.look = {random.real(0, 360), random.real(-20, 90)};
        const Stopwatch dab;
        player.sculpt(Tool::dig, {.radius = 4}, Material::air);
        const bool ready = !scene.update(viewer).empty() && scene.is_complete();
        const double seconds = dab.seconds();
        KARST_ASSERT(ready || !player.aim(Tool::dig, {}));
        if (ready) milliseconds.push_back(seconds * 1000);
        player.end_stroke();
        world.undo();
        (void)scene.update(viewer);
    }
    print(spread_of("brush_ice-cave", milliseconds));
}

void bench_load(const char* preset, double view) {
    std::vector<double> seconds;
    SceneStats stats;
    for (int round = 0; round < 5; ++round) {
        const Stopwatch loading;
        ThreadPool jobs(2);
        World world(load_recipe(preset), jobs);
        const Player player(world);
        Scene scene(world, {.view = view});
        std::vector<MeshChange> kept;  // In play these live on the GPU; here they count as memory.
        scene.load({player.eye(), player.look.forward()}, [&](std::vector<MeshChange> changes) {
            std::ranges::move(changes, std::back_inserter(kept));
        });
        seconds.push_back(loading.seconds());
        stats = scene.stats();
    }
    print({{"name", std::string("load_") + preset},
           {"view", view},
           {"seconds", tidy(percentile(seconds, 0.5))},
           {"peak_megabytes", megabytes("VmHWM:")},
           {"meshes", stats.meshes},
           {"triangles", stats.triangles}});
}

void bench_flight(double metres) {
    const TempFolder folder;
    WorldFile::create(folder / "flight.karst", load_recipe("hills").source);
    ThreadPool jobs(2);
    World world(folder / "flight.karst", Access::write, jobs);
    fly(world, metres);
}

}  // namespace karst
