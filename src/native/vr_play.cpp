// Play through OpenXR, with a mirror window if there is a display.
#include "native/vr_play.hpp"

#include <utility>
#include "app/vr/vr_shell.hpp"
#include "core/interrupt.hpp"
#include "desktop/sdl_microphone.hpp"
#include "desktop/speakers.hpp"
#include "native/friends_menu.hpp"
#include "native/play_worlds.hpp"
#include "native/vr_mirror.hpp"
#include "render/vulkan/vulkan_renderer.hpp"

namespace karst {
namespace {

/// Follows the session, and steps a shell at its pace. It lasts from one world to the next.
class OpenXrHeadset final : public Display, public Platform, VrDevice {
public:
    /// `runtime` and `play_session` must outlive this.
    OpenXrHeadset(const Runtime& runtime, PlaySession& play_session, const Settings& settings,
                  const Path& settings_file)
        : play_session_(play_session),
          mirror_(runtime, settings.vr_mirror ? std::optional(play_session.title()) : std::nullopt),
          session_(runtime, mirror_.gpu()),
          context_(settings, settings_file, speakers_, microphone_, *this) {}

    void run() { play_worlds(*this, context_, play_session_, true); }

    bool play(PlayLoop& loop) override {
        Settings& settings = context_.settings;
        FriendsMenu friends_menu(play_session_, loop.game(), settings);
        VrShell shell(loop, settings, *this, [&] { friends_menu.draw(); });
        mirror_.set_title(play_session_.title());
        return play_session_.play(loop, "Look at your wrist for the palette",
                                  [&] { return turn(loop, shell, settings); });
    }

    void show(LoadingScreen& screen) override {
        if (!session_.poll() || !session_.is_running())
            return std::this_thread::sleep_for(std::chrono::milliseconds(10));
        const Session::FrameTiming timing = session_.begin_frame();
        context_.renderer->wait_for_turn();
        if (acquire(timing.should_render && timing.tracking.head)) {
            std::vector<Camera> cameras;
            for (const Eye& eye : timing.tracking.eyes) cameras.push_back(camera_at(eye.pose, eye));
            draw(screen.frame(std::move(cameras)));
        }
        present();
    }

    Renderer& make_renderer(const MaterialTable& materials, std::uint32_t samples,
                            bool is_standalone) override {
        PassOptions options = session_.pass_options();
        options.samples = samples;
        options.is_standalone = is_standalone;
        return renderer_.emplace(mirror_.gpu(), materials, options);
    }
    FrameStats draw(const Frame& frame) override {
        return renderer_.value().draw(frame, target_.value(), copy_);
    }

private:
    bool turn(PlayLoop& loop, VrShell& shell, const Settings& settings) {
        if (!session_.poll()) return false;
        if (is_interrupted()) session_.leave();
        if (Input* keyboard = mirror_.keyboard()) {
            keyboard->dispatch([&](const InputEvent& event) { return shell.handle(event); });
            if (is_typing_ != shell.is_typing()) mirror_.set_typing(is_typing_ = shell.is_typing());
        }
        // The headset may be off for good, and its battery about to go.
        if (std::exchange(focused_, session_.is_focused()) && !focused_)
            loop.game().player().remember();
        if (!session_.is_running()) {
            loop.game().voice().is_away = true;
            loop.idle(0.05);
            std::this_thread::sleep_for(std::chrono::milliseconds(50));
            return true;
        }
        const Session::FrameTiming timing = session_.begin_frame();
        loop.wait_for_gpu();
        loop.set_period(timing.period);
        if (!settings.vr_adaptive) resolution_ = {};
        const std::optional<Extent> extent = acquire(timing.should_render);
        const FrameStats stats =
            shell.step(timing.tracking, timing.seconds, extent, resolution_.reach());
        if (extent) resolution_.note(stats.gpu_seconds, timing.period);
        present();
        shell.apply_settings();
        return true;
    }

    std::optional<Extent> acquire(bool is_wanted) {
        target_ = is_wanted ? std::optional(session_.acquire(resolution_.scale())) : std::nullopt;
        copy_ = target_ && session_.can_mirror() ? mirror_.acquire() : std::nullopt;
        return target_ ? std::optional(Extent{target_->extent.width, target_->extent.height})
                       : std::nullopt;
    }
    void present() {
        session_.end_frame();
        if (copy_) mirror_.present();
    }

    void buzz(std::size_t side, float strength, double seconds) override {
        session_.controllers().buzz(side, strength, seconds);
    }
    void leave() override { session_.leave(); }

    PlaySession& play_session_;
    VrMirror mirror_;
    Session session_;
    std::optional<VulkanRenderer> renderer_;
    std::optional<Target> target_, copy_;
    DynamicResolution resolution_;
    Speakers speakers_;
    SdlMicrophone microphone_;
    PlayContext context_;
    bool focused_ = false, is_typing_ = false;
};

}  // namespace

void play_in_vr(const Runtime& runtime, PlaySession& play_session, const Settings& settings,
                const Path& settings_file) {
    OpenXrHeadset(runtime, play_session, settings, settings_file).run();
}

}  // namespace karst
