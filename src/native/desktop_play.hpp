#pragma once
#include "desktop/window.hpp"
#include "native/play_session.hpp"

namespace karst {

/// Plays in a window until the player quits. Settings changed on the way go to
/// `settings_file`. `backend` is as for WindowDisplay::open.
void play(PlaySession& play_session, const Settings& settings, const Path& settings_file,
          std::optional<Backend> backend);

}  // namespace karst
