#include "app/play_loop.hpp"

#include <utility>
#include "core/profiler.hpp"

namespace karst {
namespace {

PassOptions with_samples(PassOptions options, const Settings& settings) {
    options.samples = static_cast<std::uint32_t>(settings.msaa);
    return options;
}

}  // namespace

PlayLoop::PlayLoop(PlayContext& context, PlaySession& play_session, const Gpu& gpu,
                   PassOptions options)
    : context_(context),
      play_session_(play_session),
      is_vr_(options.views > 1),
      renderer_(gpu, play_session.world().materials(), with_samples(options, context.settings)),
      game_(play_session.world(),
            {.view = view_,
             .detail = detail_,
             .mesh_bytes = 3 * voxel_budget(context.settings),
             .instant_edits = !is_vr_},
            play_session.designer(), play_session.multiplayer()) {
    game_.messages().announce(!play_session.news().empty() ? play_session.news()
                              : is_vr_                     ? "Look at your wrist for the palette"
                                       : "Esc opens the menu, which lists the controls");
}

void PlayLoop::act(Action action) {
    if (action == Action::overlay) shows_overlay_ = !shows_overlay_;
    if (action == Action::screenshot) wants_screenshot_ = true;
    game_.act(action);
}

FrameStats PlayLoop::step(Shell& shell, double seconds, const std::optional<Target>& target,
                          const std::optional<Target>& mirror) {
    const ProfileZone zone("frame");
    const Stopwatch engine;
    const bool has_new_materials = game_.take_new_materials();
    if (has_new_materials) renderer_.set_materials(game_.world().materials());
    if (!std::exchange(has_ui_, true) || has_new_materials)
        renderer_.set_panel_atlas(shell.reload_ui());

    renderer_.apply(shell.advance(std::min(seconds, longest_frame_seconds)));
    if (const auto& buzz = game_.hunt().buzz()) shell.vibrate(buzz->strength, buzz->seconds);
    context_.speakers.play(game_.sounds().listener(), context_.settings.volume,
                           game_.sounds().take_cues());
    if (auto news = screenshots_.take_news()) game_.messages().announce(*std::move(news));
    if (!target) return {};

    Frame frame = shell.compose(*target, seconds);
    frame.max_triangles = quality().triangles;
    frame.cascades = quality().cascades;
    const FrameStats stats = renderer_.draw(frame, *target, mirror);
    overlay_.record(seconds, engine.seconds(), stats);
    if (std::exchange(wants_screenshot_, false)) {
        frame.panels = nullptr;
        frame.highlight.reset();
        frame.brush.reset();
        screenshots_.save(renderer_.photograph(frame, target->extent));
    }
    return stats;
}

void PlayLoop::apply_settings(bool is_in_menu) {
    if (wanted_view() != view_ || quality().detail != detail_) {
        game_.scene().set_detail(detail_ = quality().detail);
        game_.set_view(view_ = wanted_view());
    }
    if (!is_in_menu) store_settings();
}

void PlayLoop::store_settings() {
    if (context_.settings == context_.stored) return;
    try {
        save_settings(context_.settings_file, context_.stored = context_.settings);
    } catch (const Error& error) {
        game_.messages().announce(error.what());
        std::fprintf(stderr, "%s\n", error.what());
    }
}

bool PlayLoop::run(const std::function<bool()>& turn) {
    const auto leave = [&] {
        game_.player().remember();
        store_settings();
    };
    try {
        while (!play_session_.is_ready_to_move() && turn()) continue;
    } catch (const Error& error) {
        leave();
        if (!game_.world().save()) throw;  // If this fails too, that is the worse news.
        throw Error(error.where(), error.cause() + "; the world is saved", error.remedy());
    }
    leave();
    if (play_session_.is_ready_to_move()) return true;
    game_.world().save();
    return false;
}

}  // namespace karst
