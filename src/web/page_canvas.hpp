#pragma once
#include "render/display.hpp"
#include "render/gl/gl_renderer.hpp"
#include "sound/mixer.hpp"

namespace karst {

/// The page's WebGL context, with whichever framebuffer it wants the next frame in.
struct PageCanvas final : Display {
    Renderer& make_renderer(const MaterialTable& materials, std::uint32_t samples,
                            bool is_standalone) override {
        return renderer.emplace(materials, GlOptions{.samples = samples,
                                                     .shadow_side = is_standalone ? 1024U : 2048U,
                                                     .is_standalone = is_standalone});
    }
    FrameStats draw(const Frame& frame) override { return renderer.value().draw(frame, target); }

    std::optional<GlRenderer> renderer;  ///< Unset while the context is lost.
    GlTarget target;
};

/// Sound that the page asks for a little ahead of time, on the main thread.
class PageAudio final : public AudioOutput {
public:
    void play(const Listener& listener, double volume, std::span<const Cue> cues) override {
        if (!mixer_) return;
        mixer_->listen(listener, volume);
        for (const Cue& cue : cues) mixer_->play(cue);
    }
    /// The next samples, left and right in turn, which last until the next call. Nothing is heard
    /// before the first, since a browser is silent until the player has pressed something.
    [[nodiscard]] std::span<const float> render(std::size_t frames) {
        if (!mixer_) mixer_.emplace();
        samples_.resize(2 * frames);
        mixer_->render(samples_);
        return samples_;
    }

private:
    std::optional<Mixer> mixer_;
    std::vector<float> samples_;
};

}  // namespace karst
