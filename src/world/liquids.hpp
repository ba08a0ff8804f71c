#pragma once
#include <deque>
#include <functional>
#include <unordered_set>

#include "world/chunk_diff.hpp"
#include "world/chunk_store.hpp"

namespace karst {

/// A cellular automaton for liquids, by the rule in docs/liquids.md.
/// It decides when each chunk's liquid moves. Time passes in whole ticks and chunks take their
/// turns in one queue, so nothing depends on how time is batched. Only chunks that something has
/// stirred are in it. For the world's owner.
class Liquids {
public:
    static constexpr std::int64_t tick_microseconds = 25'000, ticks_a_round = 8;
    /// The budget of a tick: chunks that are looked into, and those of them that change.
    static constexpr int looks_a_tick = 16, moves_a_tick = 2;

    explicit Liquids(const WorldClock& saved);

    /// After a change to those voxels.
    void stir(const VoxelBox& box);
    /// `commit` makes each move, and stirs what that touches. Without `may_load`, time stops before
    /// a tick that needs chunks which are not resident, the workers load those, and it returns
    /// false.
    bool advance(ChunkStore& chunks, double seconds, bool may_load,
                 const std::function<void(ChunkDiff)>& commit);
    [[nodiscard]] bool is_at_rest() const { return queue_.empty(); }
    /// Fills all but the hour.
    [[nodiscard]] WorldClock state() const;

private:
    void enqueue(ChunkPos pos, std::uint32_t round);

    std::int64_t microseconds_;
    std::deque<ActiveLiquid> queue_;
    std::unordered_set<ChunkPos, ChunkPosHash> queued_;
};

}  // namespace karst
