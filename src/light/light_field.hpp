#pragma once
#include <functional>
#include <unordered_map>

#include "light/relax.hpp"

namespace karst {

/// Keeps some chunks in a LightField for as long as it lives. Any thread may drop one.
using LightLease = std::array<std::shared_ptr<const void>, 27>;

/// The light of a set of chunks, with darkness round them.
///
/// Each step costs light at least one level, so just one set of levels obeys the rule. Settling
/// always reaches it, in whatever order chunks come, change and go. Not thread-safe.
class LightField {
public:
    [[nodiscard]] bool has(ChunkPos pos) const { return cells_.contains(pos); }
    /// As of the last settling.
    [[nodiscard]] std::size_t bytes() const { return bytes_; }

    /// The chunk must be absent.
    void add(ChunkPos pos, std::shared_ptr<const Optics> optics,
             std::shared_ptr<const Sunlit> sunlit);
    /// The chunk must be present, and its voxels outside `changed` as they were.
    void change_voxels(ChunkPos pos, std::shared_ptr<const Optics> optics, const VoxelBox& changed);
    void change_sun(ChunkPos pos, std::shared_ptr<const Sunlit> sunlit);

    /// Brings the levels up to date, and tells `changed` of a box round those that moved in each
    /// chunk.
    void settle(const std::function<void(const VoxelBox&)>& changed = {});

    /// The rest need a settled field. This one is null if the chunk is absent.
    [[nodiscard]] const ChunkLight* find(ChunkPos pos) const;
    /// All 27 must be present.
    [[nodiscard]] LightAround around(ChunkPos pos, LightLease& lease) const;
    [[nodiscard]] std::vector<ChunkPos> unleased() const;
    /// Takes the chunk away and settles. Returns false if it is leased or absent.
    bool remove(ChunkPos pos);

private:
    LightQueue& queue(Band band, Phase phase) {
        return queues_[static_cast<std::size_t>(band) * 2 + static_cast<std::size_t>(phase)];
    }
    /// Queues the rows of `cell` that the light of its neighbour on that side bears on.
    void queue_face(LightCell& cell, int side, Phase phase);
    void queue_both_phases(LightCell& cell, Band band, int y, std::uint32_t rows);
    void count_bytes(LightCell& cell);

    std::unordered_map<ChunkPos, std::shared_ptr<LightCell>, ChunkPosHash> cells_;
    /// In the order in which they are worked off.
    std::array<LightQueue, 4> queues_{{{Band::lamps, Phase::lower},
                                       {Band::lamps, Phase::raise},
                                       {Band::sky, Phase::lower},
                                       {Band::sky, Phase::raise}}};
    std::vector<LightCell*> touched_;
    std::size_t bytes_ = 0;
};

}  // namespace karst
