// Keeping a world's edits when its own file cannot.
#pragma once
#include "world/world.hpp"

namespace karst {

/// Saving has failed, and so has every try at a new file. The edits are still in memory.
class Unsaved : public Error {
public:
    using Error::Error;
};

/// The last save of a world, with the result of `World::save`. If that fails, the world goes to a
/// new file: beside its own, in the data folder or in the temporary one. The Error then says where.
bool save_or_rescue(World& world);

/// For a save that is asked of a throw-away world.
[[nodiscard]] Warning nothing_saved(const Location& where = {});

/// `save_as`, with a warning of whatever it has had to leave out.
void save_copy(World& world, const Path& path);
/// That warning, for a copy that lacks so many chunks, if any.
void warn_of_unread(const World& world, const Path& path, std::size_t unread);

}  // namespace karst
