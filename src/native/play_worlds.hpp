#pragma once
#include "app/loading_screen.hpp"
#include "native/play_session.hpp"

namespace karst {

/// A window or a headset, which lasts from one world to the next.
class Platform {
public:
    /// As PlaySession::play.
    virtual bool play(PlayLoop& loop) = 0;
    /// Draws one frame of it, at the display's pace. The session is another thread's meanwhile.
    virtual void show(LoadingScreen& screen) = 0;

protected:
    ~Platform() = default;
};

/// Plays the session's worlds, one after another, until the player quits. A service saves each and
/// opens the next, so that the frames go on. `has_tight_budget` is as in PlayLoop::Options.
void play_worlds(Platform& platform, PlayContext& context, PlaySession& play_session,
                 bool has_tight_budget);

}  // namespace karst
