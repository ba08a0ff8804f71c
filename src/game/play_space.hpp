#pragma once
#include "game/player.hpp"
#include "voxel/pose.hpp"

namespace karst {

/// Lays the room of a tracked player over the world. The room goes where the body goes, and the
/// body follows the head's own steps as far as the way is free. Only `turn` and `recentre` rotate
/// it.
class PlaySpace {
public:
    /// Both must outlive this.
    PlaySpace(const ChunkSource& world, Player& player) : world_(world), player_(player) {}

    /// Puts the head, given in the room's space, over the body, facing the way that the player
    /// does.
    void recentre(const Pose& head);
    /// Metres added to every height in the room.
    void set_lift(double metres) { lift_ = metres; }
    /// How many times larger than life the room is laid out. A giant's body flies, stays where the
    /// land lies before them as on a table, and does not follow the head.
    void set_size(double size);
    [[nodiscard]] double size() const { return player_.size; }
    /// Clockwise, about the head.
    void turn(double degrees);
    /// Puts the body there, with the head over it.
    void teleport(Vec3 feet);

    /// Before the physics of each frame: has the body step, crouch and look as the head does.
    void follow(const Pose& head);
    /// In place of that: the head has moved, and the body is not to go after it.
    void watch(const Pose& head) { head_ = head; }
    /// Puts the head over the body, and turns nothing.
    void rejoin(const Pose& head);
    /// After the physics: eases the view over a step that the body took at once.
    void ease(double seconds);

    [[nodiscard]] Pose to_world(const Pose& in_room) const;
    /// Whether nothing solid lies between the body and that point of the world.
    [[nodiscard]] bool can_reach(Vec3 point) const;
    /// From 0 to 1, which it reaches before the eyes could see into or through anything solid.
    [[nodiscard]] double blackout() const;

private:
    [[nodiscard]] glm::dquat rotation() const { return Pose::looking({}, {yaw_, 0}).rotation; }

    const ChunkSource& world_;
    Player& player_;
    Pose head_;
    Vec3 anchor_{};  ///< The point of the room's floor that the feet are on.
    double yaw_ = 0, lift_ = 0;
    bool was_flying_ = false;  ///< Before growing.
    double lag_ = 0;           ///< Metres by which the view is above the body's height.
    double last_height_ = 0;   ///< Of the feet.
};

/// The way of a thrown marker, and where the body would stand at its end.
struct TeleportArc {
    TeleportArc(const ChunkSource& world, const Body& body, const Pose& hand);

    std::vector<Vec3> points;
    std::optional<Vec3> landing;  ///< Unset unless the body fits there, on ground.
};

}  // namespace karst
