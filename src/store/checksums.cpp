#include "store/checksums.hpp"

#include <fmt/core.h>
#include <xxhash.h>

#include <bit>

namespace karst {

std::int64_t checksum(std::initializer_list<std::string_view> parts, std::int64_t so_far) {
    auto hash = std::bit_cast<std::uint64_t>(so_far);
    for (const std::string_view part : parts)
        hash = XXH3_64bits_withSeed(part.data(), part.size(), hash);
    return std::bit_cast<std::int64_t>(hash);
}

std::int64_t checksum(const WorldSource& source) {
    std::int64_t hash = checksum(
        {fmt::format("{},{}", source.seed, source.generator_version), source.name, source.recipe});
    for (const auto& [path, data] : source.assets) hash = checksum({path, data}, hash);
    return hash;
}

std::int64_t checksum(const SavedPlayer& player) {
    std::string text;
    for (const double value :
         {player.feet.x, player.feet.y, player.feet.z, player.look.yaw, player.look.pitch}) {
        text += fmt::format("{:016x},",
                            std::bit_cast<std::uint64_t>(value + 0.0));  // SQLite keeps no -0.
    }
    return checksum({text + (player.flying ? "1" : "0")});
}

}  // namespace karst
