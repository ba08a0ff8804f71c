#pragma once
#include "app/outing.hpp"

namespace karst {

/// The part of a pause menu that hosts, joins and leaves, and lists who is there.
void draw_friends_menu(Outing& outing);

}  // namespace karst
