#pragma once
#include "app/outing.hpp"

namespace karst {

/// Plays in a window until the player quits. Settings changed on the way go to
/// `settings_file`.
void play(Outing& outing, const Settings& settings, const Path& settings_file);

}  // namespace karst
