#pragma once
#include "app/play_session.hpp"

namespace karst {

/// Plays in a window until the player quits. Settings changed on the way go to
/// `settings_file`.
void play(PlaySession& play_session, const Settings& settings, const Path& settings_file);

}  // namespace karst
