#include <fmt/core.h>

#include "benchmarks.hpp"
#include "core/stopwatch.hpp"
#include "game/player.hpp"
#include "measure.hpp"
#include "scene/scene.hpp"
#include "support/flood_fill.hpp"

namespace karst {
namespace {

/// The preset with a torch of the brightest white, which changes the most light that one can.
Recipe with_lamp(const char* preset) {
    return read_recipe(
        preset,
        recipe_text(preset) + "\n[materials.brightest]\nshape = 'plant'\nemit = [31, 31, 31]\n",
        {});
}

/// A world loaded round its player, who looks at some surface nearby.
struct Stage {
    explicit Stage(const char* preset) : world(with_lamp(preset), jobs) {
        scene.load({player.eye()}, [](const std::vector<MeshChange>&) {});
    }

    RayHit look_about() {
        for (;;) {
            player.look = {random.real(0, 360), random.real(-60, 30)};
            if (const auto hit = player.target(Brush::reach); hit && hit->distance > 2) return *hit;
        }
    }

    /// Runs frames until the edits are handed out. Returns the longest that one took, in seconds.
    double settle() {
        double longest = 0;
        for (;; scene.wait(1)) {
            const Stopwatch frame;
            (void)scene.update({player.eye()});
            longest = std::max(longest, frame.seconds());
            if (scene.is_complete()) return longest;
        }
    }

    ThreadPool jobs{2};
    World world;
    Player player{world};
    Scene scene{world, {.view = 128}};
    Random random{1};
};

}  // namespace

void bench_fresh_light(const char* preset) {
    ThreadPool jobs(1);
    const World world(load_recipe(preset), jobs);
    // Just the layers that have something in them. The dungeon has rock over them, and the hills
    // sky.
    const ChunkBox chunks = world.recipe().rooms.empty() ? ChunkBox{{0, -2, 0}, {5, 3, 5}}
                                                         : ChunkBox{{0, -1, 0}, {5, 0, 5}};
    FloodFill plain(world, chunks);
    std::vector<double> fast, slow, ratios;
    for (int round = 0; round < 21; ++round) {
        world.lighting().clear();
        const Stopwatch ours;
        world.lighting().load(chunks);
        fast.push_back(ours.seconds());
        const Stopwatch theirs;
        plain.run();
        slow.push_back(theirs.seconds());
        ratios.push_back(slow.back() / fast.back());
    }
    // Both have darkness round the region, so they must agree all through it.
    chunks.for_each([&](ChunkPos pos) {
        const ChunkLight light = world.lighting().load({pos, pos});
        KARST_ASSERT(!voxels_of(pos).any_of(
            [&](VoxelPos p) { return light.at(index_in_chunk(p)) != plain.at(p); }));
    });
    print({{"name", fmt::format("light_{}", preset)},
           {"chunks", chunks.volume()},
           {"microseconds_a_chunk", tidy(percentile(fast, 0.5) / chunks.volume() * 1e6)},
           {"flood_fill_microseconds_a_chunk", tidy(percentile(slow, 0.5) / chunks.volume() * 1e6)},
           {"times_the_flood_fill", tidy(percentile(ratios, 0.5))}});
}

void bench_torch(const char* preset) {
    Stage stage(preset);
    const Material lamp = stage.world.materials().require("brightest", {});
    std::vector<double> placed, removed;
    while (placed.size() < 200) {
        const RayHit hit = stage.look_about();
        const VoxelPos voxel = voxel_at(stage.player.point_of(hit) + hit.normal * 0.9);
        if (stage.world.at(voxel) != Material::air) continue;
        for (const Material material : {lamp, Material::air}) {
            const Stopwatch edit;
            stage.world.apply({VoxelBox{voxel, voxel}, material});
            stage.settle();
            (material == lamp ? placed : removed).push_back(edit.seconds() * 1000);
        }
    }
    print(spread_of(fmt::format("torch_placed_{}", preset), placed));
    print(spread_of(fmt::format("torch_removed_{}", preset), removed));
}

void bench_blast(const char* preset) {
    Stage stage(preset);
    std::vector<double> whole, main_thread;
    while (whole.size() < 200) {
        (void)stage.look_about();
        const Stopwatch blast;
        stage.player.sculpt(Tool::blast, {.radius = 6}, Material::air);
        const double editing = blast.seconds();
        main_thread.push_back((editing + stage.settle()) * 1000);
        whole.push_back(blast.seconds() * 1000);
        stage.player.end_stroke();
        stage.world.undo();
        stage.settle();
    }
    Json result = spread_of(fmt::format("blast_{}", preset), whole);
    result["main_thread_median_ms"] = tidy(percentile(main_thread, 0.5));
    print(result);
}

}  // namespace karst
