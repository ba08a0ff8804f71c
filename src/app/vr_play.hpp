#pragma once
#include "app/designer.hpp"
#include "desktop/settings.hpp"
#include "world/world.hpp"

namespace karst {

class Runtime;

/// Plays in the runtime's headset until the player or the runtime ends it. However it ends, the
/// world is saved.
void play_in_vr(const Runtime& runtime, World& world, const std::string& title, Settings settings,
                const Path& settings_file, std::optional<Designer> designer);

}  // namespace karst
