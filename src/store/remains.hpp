// What can be had of a damaged world's file.
#pragma once
#include <set>

#include "store/world_file.hpp"

namespace karst {

/// All of it has passed its checksum, but for `seed`.
struct Remains {
    std::optional<WorldSource> source;
    std::optional<std::int64_t> seed;
    /// Those that were edited, as x, y and z, with their bytes if those are sound.
    std::map<std::array<std::int32_t, 3>, std::optional<std::string>> chunks;
    Changes others;
    /// What else is lost, or may be, as phrases for the user.
    std::vector<std::string> losses;
};

/// Leaves the file and its log as they are.
[[nodiscard]] Remains gather_remains(const Path& path);

}  // namespace karst
