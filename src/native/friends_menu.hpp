#pragma once
#include "native/play_session.hpp"

namespace karst {

/// The part of a pause menu that hosts, joins and leaves, and lists who is there.
void draw_friends_menu(PlaySession& play_session);

}  // namespace karst
