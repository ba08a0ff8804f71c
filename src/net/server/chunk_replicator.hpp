#pragma once
#include "net/server/chunk_patch_cache.hpp"
#include "net/server/token_bucket.hpp"

namespace karst {

/// The chunks of which one client has an old copy, and the order in which it is to get them: those
/// that it waits for, and then those in view, nearest first. The rest stay owed until it comes
/// near.
class ChunkReplicator {
public:
    /// A client with this much unconfirmed gets no more patches or changes, but is owed them.
    static constexpr std::size_t max_backlog = 96 << 10;

    void owe(ChunkPos pos);
    [[nodiscard]] bool owes_any(const ChunkBox& box) const;

    /// With no metres, nothing is in view.
    void set_view(double metres);
    [[nodiscard]] bool has_view() const { return radius_ > 0; }
    void move_to(ChunkPos centre);
    [[nodiscard]] bool sees_any(const ChunkBox& box) const;

    /// Puts what is owed in the box ahead of the rest.
    void hurry(const ChunkBox& box);
    /// Whether all that has been hurried is sent.
    [[nodiscard]] bool has_caught_up() const { return hurried_.empty(); }

    /// Sends the next patch if it is ready and the link has room. Returns whether it did.
    bool send_one(Link& link, ChunkPatchCache& shop, double now);

private:
    ChunkSet owed_;
    /// The next is last. Those that are no longer owed are skipped.
    std::vector<ChunkPos> hurried_, in_view_;
    /// Of patches that nobody waits for. The client generates a chunk for each, and its answers
    /// queue behind them.
    TokenBucket unhurried_{300, 128};
    bool must_sort_ = false;
    ChunkPos centre_;
    int radius_ = 0;  ///< Chunks.
};

}  // namespace karst
