// Play through OpenXR, with a mirror window if there is a display.
#include "native/vr_play.hpp"

#include <utility>
#include "app/vr/vr_shell.hpp"
#include "core/interrupt.hpp"
#include "desktop/sdl_microphone.hpp"
#include "desktop/speakers.hpp"
#include "native/friends_menu.hpp"
#include "native/vr_mirror.hpp"
#include "render/vulkan/vulkan_renderer.hpp"

namespace karst {
namespace {

/// Follows the session, and steps a shell at its pace. It lasts from one world to the next.
class OpenXrHeadset final : public Display, VrDevice {
public:
    /// `runtime` must outlive this. `title` is as for VrMirror.
    OpenXrHeadset(const Runtime& runtime, const std::optional<std::string>& title)
        : mirror_(runtime, title), session_(runtime, mirror_.gpu()) {}

    /// As PlaySession::play.
    bool play(PlayContext& context, PlaySession& play_session) {
        PlayLoop loop(context, play_session.world(),
                      {true, play_session.designer(), play_session.multiplayer()});
        FriendsMenu friends_menu(play_session, loop.game(), context.settings);
        VrShell shell(loop, context.settings, *this, [&] { friends_menu.draw(); });
        mirror_.set_title(play_session.title());
        return play_session.play(loop, "Look at your wrist for the palette",
                                 [&] { return turn(loop, shell, context.settings); });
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
        target_ = timing.should_render ? std::optional(session_.acquire(resolution_.scale()))
                                       : std::nullopt;
        copy_ = target_ && session_.can_mirror() ? mirror_.acquire() : std::nullopt;
        const FrameStats stats = shell.step(
            timing.tracking, timing.seconds,
            target_ ? std::optional(Extent{target_->extent.width, target_->extent.height})
                    : std::nullopt,
            resolution_.reach());
        if (target_) resolution_.note(stats.gpu_seconds, timing.period);
        session_.end_frame();
        if (copy_) mirror_.present();
        shell.apply_settings();
        return true;
    }

    void buzz(std::size_t side, float strength, double seconds) override {
        session_.controllers().buzz(side, strength, seconds);
    }
    void leave() override { session_.leave(); }

    VrMirror mirror_;
    Session session_;
    std::optional<VulkanRenderer> renderer_;
    std::optional<Target> target_, copy_;
    DynamicResolution resolution_;
    bool focused_ = false, is_typing_ = false;
};

}  // namespace

void play_in_vr(const Runtime& runtime, PlaySession& play_session, const Settings& settings,
                const Path& settings_file) {
    OpenXrHeadset headset(runtime,
                          settings.vr_mirror ? std::optional(play_session.title()) : std::nullopt);
    Speakers speakers;
    SdlMicrophone microphone;
    for (PlayContext context(settings, settings_file, speakers, microphone, headset);
         headset.play(context, play_session);)
        play_session.move();
}

}  // namespace karst
