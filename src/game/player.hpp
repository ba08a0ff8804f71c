#pragma once
#include "game/brush.hpp"
#include "game/placement.hpp"
#include "physics/collision.hpp"
#include "voxel/pose.hpp"
#include "world/world.hpp"

namespace karst {

/// A body that looks about and changes the world. The world must outlive it.
class Player {
public:
    static constexpr double reach = 6;  ///< Metres from the eye.
    static constexpr double giant_reach = 96;

    /// Starts where the world last saw its player, or else at the spawn.
    explicit Player(World& world);

    /// From now on it suits a frame, and loads no terrain. Rays pass through chunks that are not
    /// resident, and edits to those are refused.
    void stop_loading() { may_load_ = false; }
    /// What its rays meet.
    [[nodiscard]] const ChunkSource& terrain() const {
        return may_load_ ? static_cast<const ChunkSource&>(world_) : world_.chunks().resident();
    }

    Body body;
    YawPitch look;
    /// A tracked hand. Without one, tools work along the line of sight.
    std::optional<Pose> pointer;

    double size = 1;  ///< Over a person's. A giant's tools reach so much further.

    /// By degrees, stopping at straight up and straight down.
    void turn(double yaw, double pitch);
    void teleport(Vec3 feet);
    /// If the body is inside terrain, moves it up out of that, or failing that to the spawn.
    void get_clear();

    /// Runs as many fixed steps as `seconds` completes, so that the frame rate changes nothing.
    void advance(const Movement& movement, double seconds);
    /// Blended between the last two steps, for a smooth view.
    [[nodiscard]] Vec3 feet() const;
    [[nodiscard]] Vec3 eye() const { return feet() + Vec3(0, Body::eye_height, 0); }
    /// Moves at once, as far as the way is free. Returns how far that was.
    Vec3 shift(Vec3 motion);
    /// Crouches or stands, as far as there is room.
    void set_stature(double metres);

    /// Where tools work from, and which way.
    [[nodiscard]] Vec3 tool_position() const { return pointer ? pointer->position : eye(); }
    [[nodiscard]] Vec3 tool_direction() const {
        return pointer ? pointer->forward() : look.forward();
    }

    [[nodiscard]] std::optional<RayHit> target(double metres = reach) const;
    /// The same, with where and how. A hand that is about to touch a block aims at that.
    [[nodiscard]] std::optional<Aim> aim_within(double metres) const;
    /// Where the tool's line meets a target.
    [[nodiscard]] Vec3 point_of(const RayHit& hit) const {
        return tool_position() + tool_direction() * hit.distance;
    }
    /// Each returns the edit, if that changed the world. None waits for a server.
    std::optional<Edit> dig();
    std::optional<Edit> place(Material material);
    /// Whether the target opens, and the player does not sneak so as to build against it.
    [[nodiscard]] bool can_use() const;
    std::optional<Edit> use();

    /// Where a sculpting tool would act now.
    [[nodiscard]] std::optional<Region> aim(Tool tool, const Brush& brush) const;
    /// One dab of a stroke. All dabs up to `end_stroke` are one step to undo.
    std::optional<Edit> sculpt(Tool tool, const Brush& brush, Material material,
                               Stain stain = Stain::none);
    void end_stroke();

    /// Has the world save where the player is.
    void remember() const { world_.authority().remember({body.feet, look, body.flying}); }

private:
    struct Plane {
        Vec3 point, normal;
    };

    std::optional<Edit> make(const Edit& edit);

    World& world_;
    bool may_load_ = true, is_sneaking_ = false;
    std::optional<Plane> stroke_;  ///< The surface on which it began, for `flatten`.
    Vec3 last_feet_{};
    FixedTimestep stride_;
};

}  // namespace karst
