#include "native/play_worlds.hpp"

#include "texture/relief.hpp"

namespace karst {

void play_worlds(Platform& platform, PlayContext& context, PlaySession& play_session,
                 bool has_tight_budget) {
    std::optional<PlayLoop> loop;
    const auto start = [&] {
        loop.emplace(context, play_session.world(),
                     PlayLoop::Options{has_tight_budget, play_session.designer(),
                                       play_session.multiplayer()});
    };
    ThreadPool& jobs = play_session.jobs();
    for (start(); loop->show(), platform.play(*loop);) {
        loop->finish_photos();
        LoadingScreen screen("Saving, and opening the world");
        // No job, as a world that closes waits for its own.
        std::packaged_task<void()> move([&] {
            loop.reset();
            play_session.move();
            start();
            prepare_reliefs(play_session.world().materials());
        });
        std::future<void> moved = move.get_future();
        const Service mover(jobs, "move", [&](bool) { return move(), false; });
        for (; !is_ready(moved); jobs.run_slice(0)) platform.show(screen);
        moved.get();
    }
}

}  // namespace karst
