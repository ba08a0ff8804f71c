#include "store/checksums.hpp"

#include <fmt/core.h>
#include <xxhash.h>

#include <bit>

namespace karst {
namespace {

/// `numbers` holds the text of the first.
std::vector<std::string_view> parts_of(const WorldSource& source, std::string& numbers) {
    numbers = fmt::format("{},{}", source.seed, source.generator_version);
    std::vector<std::string_view> parts{numbers, source.name, source.recipe};
    for (const auto& [path, data] : source.assets) parts.insert(parts.end(), {path, data.view()});
    return parts;
}

}  // namespace

std::int64_t checksum(std::initializer_list<std::string_view> parts, std::int64_t so_far) {
    auto hash = std::bit_cast<std::uint64_t>(so_far);
    for (const std::string_view part : parts)
        hash = XXH3_64bits_withSeed(part.data(), part.size(), hash);
    return std::bit_cast<std::int64_t>(hash);
}

std::int64_t checksum(const WorldSource& source) {
    std::string numbers;
    std::int64_t hash = 0;
    for (const std::string_view part : parts_of(source, numbers)) hash = checksum({part}, hash);
    return hash;
}

std::int64_t checksum_in_steps(std::span<const std::string_view> parts, std::int64_t so_far,
                               const Unfinished& unfinished) {
    constexpr std::size_t step_bytes = 1 << 20;
    struct Sum {
        explicit Sum(std::int64_t seed) : hash(std::bit_cast<std::uint64_t>(seed)) {
            if (!stream) throw std::bad_alloc();
        }

        std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> stream{XXH3_createState(),
                                                                        XXH3_freeState};
        std::uint64_t hash;
        std::size_t part = 0, offset = 0;
    };
    auto& [stream, hash, part, offset] = unfinished.state<Sum>(so_far);
    for (; part < parts.size(); ++part, offset = 0) {
        if (offset == 0) XXH3_64bits_reset_withSeed(stream.get(), hash);
        while (offset < parts[part].size()) {
            const std::string_view piece = parts[part].substr(offset, step_bytes);
            XXH3_64bits_update(stream.get(), piece.data(), piece.size());
            offset += piece.size();
            if (piece.size() == step_bytes) checkpoint();
        }
        hash = XXH3_64bits_digest(stream.get());
    }
    return std::bit_cast<std::int64_t>(hash);
}

std::int64_t checksum_in_steps(const WorldSource& source, const Unfinished& unfinished) {
    std::string numbers;
    return checksum_in_steps(parts_of(source, numbers), 0, unfinished);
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
