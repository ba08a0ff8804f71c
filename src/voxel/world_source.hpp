#pragma once
#include <cstdint>
#include <map>
#include <string>

#include "core/file_bytes.hpp"

namespace karst {

/// Files, by the path that a recipe gives.
using Assets = std::map<std::string, FileBytes>;

/// Everything that decides a world's untouched terrain and looks. A saved world keeps a copy.
struct WorldSource {
    std::string name;    ///< A preset's name or a recipe's path, for messages.
    std::string recipe;  ///< The TOML, byte for byte.
    std::int64_t seed = 0;
    int generator_version = 0;
    Assets assets;

    friend bool operator==(const WorldSource&, const WorldSource&) = default;
};

}  // namespace karst
