#pragma once
#include <deque>
#include <functional>
#include <unordered_set>

#include "world/chunk_diff.hpp"
#include "world/saver.hpp"

namespace karst {

class World;

/// One move of all the liquid in a chunk, by the rule in docs/liquids.md.
struct Flow {
    ChunkDiff diff;
    bool waits = false;  ///< A slow liquid has a move to make in a later round.
};

/// `round` counts the moves that the chunk has had since it was last at rest. `untouched` keeps
/// chunks as the recipe makes them, from one call to the next.
[[nodiscard]] Flow flow_in(const World& world, ChunkPos pos, std::uint32_t round,
                           ChunkMap& untouched);

/// Decides when each chunk's liquid moves. Time passes in whole ticks and chunks take their turns
/// in one queue, so nothing depends on how time is batched. Only chunks that something has stirred
/// are in it. For the world's owner.
class Liquids {
public:
    static constexpr std::int64_t tick_microseconds = 25'000, ticks_a_round = 8;
    /// The budget of a tick: chunks that are looked into, and those of them that change.
    static constexpr int looks_a_tick = 16, moves_a_tick = 2;

    explicit Liquids(const WorldClock& saved);

    /// After a change to those voxels.
    void stir(const VoxelBox& box);
    /// After the recipe has changed.
    void forget_terrain() { untouched_.clear(); }
    /// `commit` makes each move in `world`, and stirs what that touches.
    void advance(const World& world, double seconds, const std::function<void(ChunkDiff)>& commit);
    [[nodiscard]] bool is_at_rest() const { return queue_.empty(); }
    /// Fills all but the hour.
    [[nodiscard]] WorldClock state() const;

private:
    void enqueue(ChunkPos pos, std::uint32_t round);

    std::int64_t microseconds_;
    ChunkMap untouched_;
    std::deque<Stirred> queue_;
    std::unordered_set<ChunkPos, ChunkPosHash> queued_;
};

}  // namespace karst
