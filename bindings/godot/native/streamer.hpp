#pragma once
#include <condition_variable>
#include <deque>
#include <mutex>
#include <set>
#include <thread>

#include "collision.hpp"
#include "palette.hpp"
#include "surfaces.hpp"

namespace karst::godot {

struct SharedWorld {
    explicit SharedWorld(World own) : world(std::move(own)) {}

    World world;
    std::mutex mutex;  ///< Guards every call to it.
};

/// Polls a world on a thread of its own, and prepares what comes for Godot. Only `hurry` ever waits
/// for that thread or for the world. The world must outlive it.
class Streamer {
public:
    /// A kind beside KARST_MESHES and KARST_COLLIDERS: colliders, if perhaps from before an edit.
    static constexpr std::int32_t ground = 2;

    struct Viewer {
        std::int64_t name;
        Point eye, forward;
        karst_view view;
    };
    struct Wishes {
        std::vector<Viewer> viewers;
        double flow_seconds = 0;   ///< For which liquids are to flow.
        bool wants_probe = false;  ///< Of the material and the light at the first viewer's eye.
    };

    explicit Streamer(SharedWorld& shared) : shared_(shared) {}
    ~Streamer();
    Streamer(const Streamer&) = delete;
    Streamer& operator=(const Streamer&) = delete;

    /// Once a frame. The first call starts the thread.
    void aim(Wishes wishes);
    /// Polls on this thread, and returns how many batches then wait. Those have the latest edits.
    [[nodiscard]] std::int64_t hurry();
    /// The oldest batch's items, or null. The caller must have put the one before into effect.
    [[nodiscard]] Variant next_batch();
    /// Whether what is in effect has all of that kind in the box. It is false for a chunk that has
    /// not been asked after of late, until the next poll.
    [[nodiscard]] bool is_ready(const Box& box, std::int32_t kind);

private:
    /// A kind, and a chunk.
    using Watch = std::pair<std::int32_t, Cell>;
    struct Queued {
        Batch batch;
        std::set<Watch> ready;
    };

    void run();
    /// Returns whether all is loaded.
    bool pump();
    /// These three need the world's lock.
    void follow(const std::vector<Viewer>& viewers);
    void probe(const Point& eye, Batch& batch);
    [[nodiscard]] std::set<Watch> ready_among(std::vector<Watch> watches,
                                              const std::vector<Viewer>& viewers);

    SharedWorld& shared_;

    std::mutex pump_mutex_;  ///< Guards the next seven. It is taken before the other two.
    SurfacePacker surfaces_;
    ColliderCutter colliders_;
    Palette palette_;
    std::map<std::int64_t, std::pair<std::uint32_t, karst_view>> viewers_;
    std::set<Watch> was_ready_;
    std::string last_error_;
    std::optional<Cell> probed_;

    std::mutex mutex_;  ///< Guards the rest, and is held only for moments.
    std::condition_variable wake_;
    Wishes wishes_;
    std::int64_t frame_ = 0;
    std::map<Watch, std::int64_t> watches_;  ///< The frame in which each was last asked after.
    std::deque<Queued> queue_;
    std::size_t queued_bytes_ = 0;
    std::optional<std::set<Watch>> ready_once_applied_;
    std::set<Watch> ready_;
    bool is_stopping_ = false;
    std::thread thread_;
};

}  // namespace karst::godot
