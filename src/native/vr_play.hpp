#pragma once
#include "native/play_session.hpp"

namespace karst {

class Runtime;

/// Plays in the runtime's headset until the player or the runtime ends it. However it ends, the
/// world is saved.
void play_in_vr(const Runtime& runtime, PlaySession& play_session, const Settings& settings,
                const Path& settings_file);

}  // namespace karst
