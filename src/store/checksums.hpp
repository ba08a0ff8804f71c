// What the rows of a saved world are checked by.
#pragma once
#include "store/world_file.hpp"

namespace karst {

/// XXH3 of each part in turn, seeded with the hash so far.
[[nodiscard]] std::int64_t checksum(std::initializer_list<std::string_view> parts,
                                    std::int64_t so_far = 0);
[[nodiscard]] std::int64_t checksum(const WorldSource& source);
/// The same two, with a checkpoint after each megabyte.
[[nodiscard]] std::int64_t checksum_in_steps(std::span<const std::string_view> parts,
                                             std::int64_t so_far, const Unfinished& unfinished);
[[nodiscard]] std::int64_t checksum_in_steps(const WorldSource& source,
                                             const Unfinished& unfinished);
[[nodiscard]] std::int64_t checksum(const SavedPlayer& player);

template <class Space>
[[nodiscard]] std::string place(GridPos<Space> pos) {
    return std::to_string(pos.x) + "," + std::to_string(pos.y) + "," + std::to_string(pos.z);
}

}  // namespace karst
