#include "light/optics.hpp"

#include <algorithm>

namespace karst {
namespace {

using Levels = std::array<std::uint8_t, 4>;

constexpr RowMask no_voxels{};
constexpr RowMask all_voxels = [] {
    RowMask rows{};
    rows.fill(~0U);
    return rows;
}();

}  // namespace

Patches::Patches(const Chunk& chunk, std::span<const Levels> levels) {
    const auto counts = [](const Levels& some) { return std::bit_cast<std::uint32_t>(some) != 0; };
    const auto first = std::ranges::find_if(levels, counts);
    if (first == levels.end()) return;
    const bool one_kind = std::ranges::all_of(
        levels, [&](const Levels& some) { return !counts(some) || some == *first; });
    std::size_t entry = 0;
    const RowMask marked = chunk.mark([&](Material) { return counts(levels[entry++]); });
    starts_.resize(chunk_area + 1);
    for (int row = 0; row < chunk_area; ++row) {
        if (marked[row] != 0) {
            rows_[row / chunk_edge] |= 1U << (row % chunk_edge);
            if (one_kind) patches_.push_back({marked[row], *first});
            for_each_bit(one_kind ? 0 : marked[row], [&](int x) {
                const Levels& here = levels[chunk.entry(row * chunk_edge + x)];
                if (patches_.size() == starts_[row] || patches_.back().levels != here)
                    patches_.push_back({0, here});
                patches_.back().voxels |= 1U << x;
            });
        }
        starts_[row + 1] = static_cast<std::uint16_t>(patches_.size());
    }
}

Optics::Optics(const Chunk& chunk, const MaterialTable& materials) {
    std::vector<Levels> absorbed, emitted;
    for (const Material material : chunk.palette()) {
        const MaterialInfo& info = materials[material];
        absorbed.push_back(info.absorb.value_or(Levels{}));
        emitted.push_back({info.emit[0], info.emit[1], info.emit[2], 0});
    }
    absorbing = Patches(chunk, absorbed);
    emitting = Patches(chunk, emitted);

    const auto is_open = [&](Material m) { return !materials[m].is_opaque(); };
    if (std::ranges::none_of(chunk.palette(), is_open)) {
        open_ = &no_voxels;
    } else if (std::ranges::all_of(chunk.palette(), is_open)) {
        open_ = &all_voxels;
        open_rows.fill(~0U);
        open_ends.fill(open_rows);
    } else {
        own_ = std::make_unique<const RowMask>(chunk.mark(is_open));
        open_ = own_.get();
        // The rows' bits are gathered by masks, not shifts, so that the loop becomes vectors.
        static constexpr RowSet bit = [] {
            RowSet bits{};
            for (int z = 0; z < chunk_edge; ++z) bits[z] = 1U << z;
            return bits;
        }();
        for (int y = 0; y < chunk_edge; ++y) {
            std::uint32_t any = 0, west = 0, east = 0;
            for (int z = 0; z < chunk_edge; ++z) {
                const std::uint32_t row = (*open_)[y * chunk_edge + z];
                any |= bit[z] & (0U - std::uint32_t{row != 0});
                west |= bit[z] & (0U - (row & 1));
                east |= bit[z] & (0U - (row >> 31));
            }
            open_rows[y] = any;
            open_ends[0][y] = west;
            open_ends[1][y] = east;
        }
    }
}

const std::shared_ptr<const Sunlit>& Sunlit::everywhere(bool lit) {
    const auto level = [](std::uint8_t layer) {
        Sunlit sunlit{{}, layer, layer};
        sunlit.from.fill(layer);
        return std::make_shared<const Sunlit>(sunlit);
    };
    static const std::array both = {level(chunk_edge), level(0)};
    return both[lit ? 1 : 0];
}

std::shared_ptr<const Sunlit> Sunlit::make(std::span<const std::int32_t, chunk_area> tops,
                                           std::int32_t chunk_y) {
    const std::int32_t below = chunk_y * chunk_edge - 1;
    Sunlit sunlit{};
    std::uint8_t lowest = chunk_edge, highest = 0;
    for (int i = 0; i < chunk_area; ++i)
        sunlit.from[i] = static_cast<std::uint8_t>(
            std::min(std::max(tops[i], below), below + chunk_edge) - below);
    for (const std::uint8_t layer : sunlit.from) {
        lowest = std::min(lowest, layer);
        highest = std::max(highest, layer);
    }
    if (highest == 0 || lowest == chunk_edge) return everywhere(highest == 0);
    sunlit.lowest = lowest;
    sunlit.highest = highest;
    return std::make_shared<const Sunlit>(sunlit);
}

}  // namespace karst
