#pragma once
#include "app/play_loop.hpp"
#include "app/vr/vr_panels.hpp"

namespace karst {

/// What the game asks of OpenXR or WebXR.
class VrDevice {
public:
    /// `side` is as in `Tracking::hands`, and `strength` is 0 to 1.
    virtual void buzz(std::size_t side, float strength, double seconds) = 0;
    /// Asks for the session to end.
    virtual void leave() = 0;

protected:
    ~VrDevice() = default;
};

/// The shell of any headset: routes its input to the controller and the panels.
class VrShell final : Shell {
public:
    /// All must outlive this. `draw_friends` is as for VrPanels.
    VrShell(PlayLoop& loop, Settings& settings, VrDevice& device,
            std::function<void()> draw_friends = {});
    ~VrShell();
    VrShell(const VrShell&) = delete;
    VrShell& operator=(const VrShell&) = delete;

    /// As PlayLoop::step. Only `reach` of the view distance, 0 to 1, is drawn.
    FrameStats step(const Tracking& tracking, double seconds, std::optional<Extent> extent,
                    double reach);
    /// Once the frame has been handed over.
    void apply_settings();
    /// A keyboard works the console, and whatever takes a single press. As for Input::dispatch.
    bool handle(const InputEvent& event);
    [[nodiscard]] bool is_typing() const { return panels_.page() == VrPanels::Page::console; }

private:
    void act(Action action);
    const Image* reload_ui() override;
    std::vector<MeshChange> advance(double seconds) override;
    void vibrate(float strength, double seconds) override;
    Frame compose(Extent extent, double seconds) override;
    const Image* take_changed_atlas() override { return panels_.take_changed_atlas(); }

    PlayLoop& loop_;
    Game& game_ = loop_.game();
    Settings& settings_;
    VrDevice& device_;
    VrPlayerController vr_player_{game_, settings_};
    VrPanels panels_;
    Tracking tracking_;
    double reach_ = 1;
};

}  // namespace karst
