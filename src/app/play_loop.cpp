#include "app/play_loop.hpp"

#include <utility>
#include "core/profiler.hpp"
#include "formats/png.hpp"
#include "recipe/catalog.hpp"

namespace karst {

namespace {

PassSet passes_in(const Settings& settings) {
    PassSet passes;
    for (std::size_t i = 0; i < passes.size(); ++i)
        passes[i] = settings.*std::ranges::find(switch_settings(), optional_pass_names[i],
                                                &SwitchSetting::key)
                                  ->member;
    return passes;
}

}  // namespace

PlayLoop::PlayLoop(PlayContext& context, World& world, Options options)
    : context_(context),
      has_tight_budget_(options.has_tight_budget),
      game_(world,
            {.view = view_,
             .detail = detail_,
             .mesh_bytes = 3 * voxel_budget(context.settings),
             .instant_edits = !has_tight_budget_,
             .spindles = !quality().has_short_shaders},
            std::move(options.designer), options.multiplayer) {}

void PlayLoop::show() {
    if (context_.renderer == nullptr || context_.renderer_kind != wanted_renderer())
        return renew_renderer();
    context_.renderer->restart(game_.world().materials());
}

void PlayLoop::renew_renderer() {
    const auto [samples, is_short] = context_.renderer_kind = wanted_renderer();
    context_.renderer =
        &context_.display.make_renderer(game_.world().materials(), samples, is_short);
    context_.renderer->apply(game_.scene().everything_shown());
    forget_ui();
}

void PlayLoop::act(Action action) {
    if (action == Action::overlay) shows_overlay_ = !shows_overlay_;
    if (action == Action::screenshot) photograph({});
    game_.act(action);
}

void PlayLoop::exchange_sound(double seconds) {
    try {
        game_.voice().speak(context_.microphone, context_.settings.voice_activation);
    } catch (const Error& error) {
        game_.messages().announce(error.what());
    }
    context_.audio.play(game_.sounds().listener(), context_.settings.volume,
                        game_.sounds().take_cues(), game_.voice().listen(seconds));
}

void PlayLoop::idle(double seconds) {
    game_.idle(seconds);
    // With 0 the frames are only late, and will go on fetching.
    if (seconds > 0) finish_photos();
    exchange_sound(seconds);
}

FrameStats PlayLoop::step(Shell& shell, double seconds, std::optional<Extent> extent) {
    const ProfileZone zone("frame");
    const Stopwatch engine;
    const bool has_new_materials = game_.take_new_materials();
    if (has_new_materials) context_.renderer->set_materials(game_.world().materials());
    // One that comes from the catalog has its icon already, and may come while the palette is open.
    if (has_new_materials || !has_ui_) {
        const std::pair offer(game_.world().fingerprint(),
                              materials_on_offer(game_.world().materials()).size());
        has_ui_ = std::exchange(ui_made_for_, offer) == offer && has_ui_;
    }
    if (game_.hints().is_over()) context_.settings.hints = false;
    if (!std::exchange(has_ui_, true)) {
        if (const Image* atlas = shell.reload_ui()) context_.renderer->set_panel_atlas(*atlas);
    }

    context_.renderer->apply(shell.advance(std::min(seconds, longest_frame_seconds)));
    if (const auto& buzz = game_.hunt().buzz()) shell.vibrate(buzz->strength, buzz->seconds);
    exchange_sound(seconds);
    if (auto news = screenshots_.advance()) game_.messages().announce(*std::move(news));
    if (!extent) return {};

    Frame frame = shell.compose(*extent, seconds);
    if (const Image* atlas = shell.take_changed_atlas()) context_.renderer->set_panel_atlas(*atlas);
    views_ = frame.cameras.size();
    if (has_short_shaders()) frame.focus.reset();
    frame.max_triangles = quality().triangles;
    frame.cascades = quality().cascades;
    if (!context_.settings.shed_passes) shedder_ = {};
    frame.passes = passes_in(context_.settings) & shedder_.kept();
    frame.times_passes = shows_overlay_;
    FrameStats stats = context_.display.draw(frame);
    shedder_.note(stats.gpu_seconds, seconds, period_);
    overlay_.record(seconds, engine.seconds(), stats);
    if (const std::optional<Extent> size = std::exchange(wanted_photo_, {}))
        save_photo(std::move(frame), *size, *extent);
    return stats;
}

void PlayLoop::save_photo(Frame frame, Extent size, Extent display) {
    if (size.width == 0) size = display;
    frame.panels = nullptr;
    frame.highlight.reset();
    frame.brush.reset();
    frame.passes = passes_in(context_.settings);
    frame.times_passes = false;
    try {
        FrameStats ignored;
        screenshots_.save(context_.renderer->photograph(frame, size, ignored));
    } catch (const Error& error) {
        // A picture may be too large for a GPU that is otherwise well.
        if (size == display) throw;
        game_.messages().announce(error.what());
    }
}

void PlayLoop::keep_picture() {
    constexpr double fov = 60;
    const Player& player = game_.player();
    if (views_ == 0 || !game_.scene().has_loaded(chunk_of(voxel_at(player.eye())))) return;
    Frame frame = game_.frame(
        std::vector(views_, Camera::looking(player.eye(), player.look, fov,
                                            1.0 * picture_extent.width / picture_extent.height)));
    frame.highlight.reset();
    frame.brush.reset();
    frame.box_instances.clear();
    frame.max_triangles = quality().triangles;
    frame.cascades = quality().cascades;
    game_.world().saver().put_record(
        picture_record, encode_png(context_.renderer->snapshot(frame, picture_extent).views[0]));
}

void PlayLoop::apply_settings(bool is_in_menu) {
    if (wanted_view() != view_ || quality().detail != detail_) {
        game_.scene().set_detail(detail_ = quality().detail);
        game_.set_view(view_ = wanted_view());
    }
    if (has_short_shaders() != wants_short_shaders()) renew_renderer();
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

}  // namespace karst
