#pragma once
#include "store/world_file.hpp"
#include "world/edit.hpp"
#include "world/history.hpp"
#include "world/waypoints.hpp"

namespace karst {

enum class Answer : std::uint8_t {
    /// The reply comes when the authority has decided.
    confirmed,
    /// For a frame: client-side prediction. The reply is ready at once, and if the server's result
    /// differs, the world is put right later. A failure is shown to the player, and not thrown.
    predicted,
    /// Like `confirmed`, for a frame that polls the reply until it is ready. The workers do what
    /// would take long, and the polls do the rest.
    polled,
};

/// Poll it for the result of a request, such as the voxels changed. It is unset until that is
/// known, throws if the request has failed, and must not outlive its authority.
using Reply = std::function<std::optional<std::int64_t>()>;

/// For a reply to give once it is done, where there is nothing to count.
inline constexpr std::optional<std::int64_t> reply_done = 0;

[[nodiscard]] inline Reply ready_reply(std::int64_t result = 0) {
    return [result] { return std::optional(result); };
}

/// The most time that one poll spends on work that is done in slices.
inline constexpr double poll_slice_seconds = 0.001;

/// Decides what happens to a world: this process (LocalAuthority), or a server (Client). So the
/// game, the console and the C API are the same alone or with friends. No request waits for a disk
/// or a server; only `wait` does. For the world's owner.
class Authority {
public:
    /// Each happens whole or not at all. An edit that changes nothing is no step to undo.
    virtual Reply apply(const Edit& edit, Answer answer = Answer::confirmed) = 0;
    virtual Reply undo_or_redo(History::Direction direction, Answer answer = Answer::confirmed) = 0;
    /// This player's undo history, as far as this copy knows it.
    [[nodiscard]] virtual const History& history() const = 0;
    /// Until the stroke ends, all edits make one step to undo.
    void begin_stroke() { stroke_ = ++strokes_begun_; }
    void end_stroke() { stroke_ = 0; }

    /// For good, by a player who stands at `feet`.
    virtual Reply collect(VoxelPos treasure, Vec3 feet, Answer answer = Answer::confirmed) = 0;
    /// Gives the world those that it lacks: all or none. The others keep their numbers.
    virtual Reply add_materials(std::span<const MaterialText> texts) = 0;
    /// Lets liquids flow. A server's flow by themselves, and a predicted request leaves them to it.
    virtual Reply flow(double seconds, Answer answer = Answer::confirmed) = 0;
    /// From 0 to 24, for every player.
    virtual Reply set_hour(double hour) = 0;
    /// Likewise. It fails as Waypoints::set does.
    virtual Reply set_waypoint(const Waypoint& waypoint) = 0;
    /// Ready once this copy has all that the authority had in the box.
    virtual Reply sync(const VoxelBox& box) = 0;
    /// Ready once every earlier edit is durable: 1, or 0 for a throw-away world. Without it, edits
    /// are saved within a second.
    virtual Reply save() = 0;
    /// Has the player's position saved.
    virtual void remember(const SavedPlayer& player) = 0;

    /// Blocks until the reply is ready, and returns its result.
    virtual std::int64_t wait(const Reply& reply) = 0;

protected:
    ~Authority() = default;

    std::uint32_t stroke_ = 0, strokes_begun_ = 0;  ///< The first is as for History::record.
};

}  // namespace karst
