// Verifying a saved world, and salvaging a damaged one.
#pragma once
#include "world/world.hpp"

namespace karst {

struct CheckOptions {
    std::optional<Path> output;  ///< A new world to make of all that is sound.
    /// These stand in for the world's own, if that is lost.
    std::optional<std::string> recipe;
    std::optional<std::int64_t> seed;
    Progress progress = no_progress;
};

struct CheckReport {
    std::optional<std::string> damage;  ///< The first fault that was met.
    std::size_t sound_chunks = 0;
    std::vector<ChunkPos> lost_chunks;
    std::vector<std::string> other_losses;  ///< As phrases for the user.
};

/// Reads all that the world holds, and changes none of it. Throws InputError if it is no world or a
/// newer one, or if an output is wanted and there is no recipe for it.
[[nodiscard]] CheckReport check_world(const Path& path, const CheckOptions& options = {});

}  // namespace karst
