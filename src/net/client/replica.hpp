#pragma once
#include "net/messages.hpp"
#include "world/world.hpp"

namespace karst {

/// Client-side prediction with rollback and replay. Keeps a client's world equal to the server's,
/// with the player's own unanswered edits laid over it. When the server's word bears on those, they
/// are rolled back and replayed; the world sees only the net change, at `settle`. For the thread
/// that owns the world, which must outlive this.
class Replica {
public:
    explicit Replica(World& world) : world_(world) {}

    /// Each changes the world at once, and returns how many voxels changed. Only after `settle`.
    std::int64_t predict(std::uint64_t request, const DoEdit& task);
    std::int64_t predict(std::uint64_t request, const UndoRedo& task);

    /// What the server says, in its order.
    void take(const Edit& edit);
    void take(const PlacedChunk& chunk);
    void take(const Done& done);
    void settle();

    [[nodiscard]] const History& history() const { return history_; }

private:
    struct Prediction {
        std::uint64_t request;
        std::variant<Edit, History::Step> what;
        ChunkBox chunks;  ///< That it reads.
        ChunkMap before;  ///< Those that it changed.
    };

    [[nodiscard]] History::Step plan(const Prediction& prediction) const;
    /// Into `staged_`. Returns the chunks that it replaced.
    ChunkMap stage(const History::Step& step);
    History::Step apply(Prediction prediction);
    void roll_back();
    void roll_back_near(const ChunkBox& chunks);

    World& world_;
    ChunkMap staged_;  ///< What the world is to get at `settle`.
    std::deque<Prediction> predictions_;
    bool is_rolled_back_ = false;
    History history_{limits::history_bytes};  ///< What the server's is likely to be.
};

}  // namespace karst
