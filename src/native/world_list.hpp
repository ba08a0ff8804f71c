// The worlds that the game keeps in the user's data folder. Each function throws an Error that can
// be shown, and then has changed nothing.
#pragma once
#include "core/files.hpp"

namespace karst {

struct ListedWorld {
    Path path;
    std::filesystem::file_time_type changed;
    std::uintmax_t bytes;

    [[nodiscard]] std::string name() const { return path.stem().string(); }
};

/// The latest first.
[[nodiscard]] std::vector<ListedWorld> list_worlds(const Path& folder);

/// Where the worlds of that folder go when they are deleted.
[[nodiscard]] inline Path bin_of(const Path& folder) { return folder / "deleted"; }

/// A file in the folder that is named so, or else so with a number after it.
[[nodiscard]] Path unused_world_path(const Path& folder, const std::string& name);

/// With its backups. It refuses to move one that is open, or to replace anything.
void move_world(const Path& from, const Path& to);
void rename_world(const Path& path, const std::string& name);

}  // namespace karst
