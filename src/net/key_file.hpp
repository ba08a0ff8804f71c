#pragma once
#include <vector>

#include "core/files.hpp"
#include "core/warnings.hpp"
#include "net/keys.hpp"

namespace karst {

struct Ban {
    PublicKey identity;
    std::string name;  ///< That they last went by.

    friend bool operator==(const Ban&, const Ban&) = default;
};

/// A guest whose invite was replaced by a ban of someone else. It still works for them alone.
struct Pass {
    PublicKey identity;
    Key key;
    bool may_edit;

    friend bool operator==(const Pass&, const Pass&) = default;
};

/// What a file holds that only its owner can read.
struct KeyFile {
    std::vector<Key> keys;
    std::vector<PublicKey> kicked;  ///< Players who have those keys, and are not let in.
    std::vector<Ban> bans;          ///< These outlast the keys.
    std::vector<Pass> passes;

    friend bool operator==(const KeyFile&, const KeyFile&) = default;
};

/// The one key of a player's identity. The file is made if it is missing.
[[nodiscard]] Key load_identity(const Path& path);
/// Likewise a host's three: of the invites to build and to look, and the seed of the host's own. A
/// file from version 0.1 has the first two, and is given the third.
[[nodiscard]] KeyFile load_host_keys(const Path& path);
void save_keys(const Path& path, const KeyFile& contents);

/// Where the invites to a saved world are kept: in the configuration folder, as people share
/// worlds and the folders that those are in. Unset, with a warning, if there is no such folder.
[[nodiscard]] std::optional<Path> invite_keys_for(const Path& world, Warnings& warnings);
/// For a new world, which must not take the invites of one that had its name.
void forget_invite_keys(const Path& world);

[[nodiscard]] bool is_key_file(const Path& path);

}  // namespace karst
