#include <fmt/core.h>

#include <thread>

#include "app/vr/vr_panels.hpp"
#include "benchmarks.hpp"
#include "core/stopwatch.hpp"
#include "frame_work.hpp"
#include "measure.hpp"
#include "view/quality.hpp"

namespace karst {
namespace {

/// A standing player with a wide headset, whose tool points at the ground ahead and to the right.
Tracking standing() {
    Tracking tracking{.head = Pose{{0, 1.6, 0}}};
    tracking.eyes = {{{{{-0.032, 1.6, 0}}, -1.38, 0.84, -1.43, 0.97},
                      {{{0.032, 1.6, 0}}, -0.84, 1.38, -1.43, 0.97}}};
    tracking.hands = {{{.aim = Pose{{-0.1, 1.4, -0.4}}, .has_stick = true},
                       {.aim = Pose::looking({0.2, 1.3, -0.3}, {70, -15}), .has_stick = true}}};
    return tracking;
}

}  // namespace

void bench_vr_play(const char* preset) {
    constexpr double frame_seconds = 1.0 / 90;
    ThreadPool jobs(2);
    World world(load_recipe(preset), jobs);
    Game game(world,
              {.view = qualities[1].view, .detail = qualities[1].detail, .instant_edits = false});
    Settings settings{.vr_smooth_turn = true, .vr_turn_speed = 60};
    VrPlayerController vr_player(game, settings);
    VrPanels panels(game, vr_player, settings);
    Tracking tracking = standing();
    FrameWork work;
    const auto play = [&] {
        (void)panels.update(tracking, frame_seconds, nullptr);
        std::vector<MeshChange> changes =
            vr_player.advance(tracking, frame_seconds, VrPlayerController::Freedom::all);
        Frame frame = vr_player.frame();
        frame.max_triangles = qualities[1].triangles;
        frame.cascades = qualities[1].cascades;
        panels.add_to(frame);
        work.run(std::move(changes), frame);
    };
    for (play(); !game.scene().is_complete(); play()) game.scene().wait(0.01);

    game.tools().take(Tool::dig);
    tracking.hands[0].stick = {0, 1};
    tracking.hands[1].trigger = true;
    std::vector<double> milliseconds;
    int edits = 0;
    const auto start = std::chrono::steady_clock::now();
    for (int frame = 1; frame <= 900; ++frame) {
        std::this_thread::sleep_until(start + std::chrono::duration<double>(frame * frame_seconds));
        tracking.hands[1].stick.x = frame % 200 < 60 ? 1 : 0;
        const Stopwatch main_thread;
        play();
        milliseconds.push_back(main_thread.seconds() * 1000);
        edits += vr_player.has_edited() ? 1 : 0;
    }
    Json result = spread_of(fmt::format("vr_{}", preset), milliseconds);
    result["edits"] = edits;
    print(result);
}

}  // namespace karst
