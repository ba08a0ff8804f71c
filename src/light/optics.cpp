#include "light/optics.hpp"

#include <algorithm>

namespace karst {
namespace {

using Levels = std::array<std::uint8_t, 4>;

bool is_any(const Levels& levels) { return std::bit_cast<std::uint32_t>(levels) != 0; }

constexpr RowMask no_voxels{};
constexpr RowMask all_voxels = [] {
    RowMask rows{};
    rows.fill(~0U);
    return rows;
}();

}  // namespace

SparseLevels::SparseLevels(const Chunk& chunk, const RowMask& marked,
                           std::span<const Levels> levels)
    : rows_(rows_with(marked, ~0U)), starts_{0} {
    // A lake or a sea is all of one kind, and needs no look at its voxels.
    const auto kind = std::ranges::find_if(levels, is_any);
    const bool one_kind = std::none_of(kind + 1, levels.end(), is_any);
    for (int y = 0; y < chunk_edge; ++y) {
        rows_below_[y] = static_cast<std::uint16_t>(starts_.size() - 1);
        for_each_bit(rows_[y], [&](int z) {
            const int row = y * chunk_edge + z;
            if (one_kind) groups_.push_back({marked[row], *kind});
            for_each_bit(one_kind ? 0 : marked[row], [&](int x) {
                const Levels& here = levels[chunk.entry(row * chunk_edge + x)];
                if (groups_.size() == starts_.back() || groups_.back().levels != here)
                    groups_.push_back({0, here});
                groups_.back().voxels |= 1U << x;
            });
            starts_.push_back(static_cast<std::uint16_t>(groups_.size()));
        });
    }
}

Optics::Optics(const Chunk& chunk, const MaterialTable& materials) : open_(&no_voxels) {
    constexpr std::uint8_t is_open = 1, absorbs = 2, emits = 4;
    std::vector<Levels> absorbed, emitted;
    std::vector<std::uint8_t> flags;
    unsigned any = 0, all = ~0U;
    for (const Material material : chunk.palette()) {
        const MaterialInfo& info = materials[material];
        absorbed.push_back(info.absorb.value_or(Levels{}));
        emitted.push_back({info.emit[0], info.emit[1], info.emit[2], 0});
        flags.push_back((info.stops_light() ? 0 : is_open) |
                        (is_any(absorbed.back()) ? absorbs : 0) | (info.emits() ? emits : 0));
        any |= flags.back();
        all &= flags.back();
    }
    alignas(64) std::array<std::uint8_t, chunk_volume> bytes;
    if (any != all) chunk.translate(flags, bytes);
    const auto mark = [&](std::uint8_t flag) {
        RowMask marked = all_voxels;
        if ((all & flag) == 0) mark_flagged(bytes, flag, marked);
        return marked;
    };
    if ((any & absorbs) != 0) absorbing = SparseLevels(chunk, mark(absorbs), absorbed);
    if ((any & emits) != 0) emitting = SparseLevels(chunk, mark(emits), emitted);
    if ((all & is_open) != 0) {
        open_ = &all_voxels;
        open_rows.fill(~0U);
        open_ends.fill(open_rows);
    } else if ((any & is_open) != 0) {
        own_ = std::make_unique<const RowMask>(mark(is_open));
        open_ = own_.get();
        open_rows = rows_with(*open_, ~0U);
        open_ends = {rows_with(*open_, 1), rows_with(*open_, 1U << 31)};
    }
}

const std::shared_ptr<const Sunlit>& Sunlit::everywhere(bool lit) {
    const auto level = [](std::uint8_t layer) {
        Sunlit sunlit{{}, layer, layer};
        sunlit.from.fill(layer);
        return std::make_shared<const Sunlit>(sunlit);
    };
    // Never destroyed, as a caller's static world may be at work until the very end.
    static const auto& both = *new std::array{level(chunk_edge), level(0)};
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
