#pragma once
#include <vector>

#include "core/files.hpp"
#include "net/keys.hpp"

namespace karst {

/// The `count` keys in a file that only its owner can read. It is made if it is missing.
[[nodiscard]] std::vector<Key> load_keys(const Path& path, std::size_t count);
void save_keys(const Path& path, const std::vector<Key>& keys);

[[nodiscard]] bool is_key_file(const Path& path);

}  // namespace karst
