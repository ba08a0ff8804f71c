#pragma once
#include <vector>

#include "core/files.hpp"
#include "core/warnings.hpp"
#include "net/keys.hpp"

namespace karst {

/// What a file holds that only its owner can read.
struct KeyFile {
    std::vector<Key> keys;
    std::vector<PublicKey> kicked;  ///< Players who have those keys, and are not let in.
};

/// It must hold `count` keys, and is made if it is missing.
[[nodiscard]] KeyFile load_keys(const Path& path, std::size_t count);
void save_keys(const Path& path, const KeyFile& contents);

/// Where the invites to a saved world are kept: in the configuration folder, as people share
/// worlds and the folders that those are in. Unset, with a warning, if there is no such folder.
[[nodiscard]] std::optional<Path> invite_keys_for(const Path& world, Warnings& warnings);
/// For a new world, which must not take the invites of one that had its name.
void forget_invite_keys(const Path& world);

[[nodiscard]] bool is_key_file(const Path& path);

}  // namespace karst
