#pragma once
#include <cstdint>
#include <string_view>

#include "voxel/coords.hpp"

namespace karst {

/// A small generator (SplitMix64) whose output is the same on every platform.
class Random {
public:
    explicit constexpr Random(std::uint64_t seed) : state_(seed) {}

    constexpr std::uint64_t next() {
        std::uint64_t v = state_ += 0x9e3779b97f4a7c15U;
        v = (v ^ (v >> 30)) * 0xbf58476d1ce4e5b9U;
        v = (v ^ (v >> 27)) * 0x94d049bb133111ebU;
        return v ^ (v >> 31);
    }
    /// From `low` up to, but not including, `high`.
    constexpr double real(double low = 0, double high = 1) {
        return low + (high - low) * (static_cast<double>(next() >> 11) * 0x1p-53);
    }
    /// From `low` to `high`, both included.
    constexpr int integer(int low, int high) {
        const auto range = static_cast<std::uint64_t>(std::int64_t{high} - low + 1);
        return static_cast<int>(low + static_cast<std::int64_t>(next() % range));
    }

private:
    std::uint64_t state_;
};

/// A seed unrelated to `seed`, and different for each `salt`.
constexpr std::uint64_t derive_seed(std::uint64_t seed, std::uint64_t salt) {
    return Random(Random(seed).next() + salt).next();
}

constexpr std::uint64_t hash_of_text(std::string_view text) {
    std::uint64_t hash = 0;
    for (const char c : text) hash = derive_seed(hash, static_cast<unsigned char>(c));
    return hash;
}

/// A generator of its own for each place.
constexpr Random random_at(std::uint64_t seed, VoxelPos p) {
    return Random(derive_seed(derive_seed(derive_seed(seed, p.x), p.y), p.z));
}

}  // namespace karst
