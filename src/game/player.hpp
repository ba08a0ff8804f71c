#pragma once
#include "game/body.hpp"
#include "game/ray.hpp"

namespace karst {

/// A body that looks about and changes the world. The world must outlive it.
class Player {
public:
    static constexpr double reach = 6;  ///< Metres from the eye.

    /// Starts where the world last saw its player, or else at the spawn.
    explicit Player(World& world);

    Body body;
    Look look;

    /// By degrees, stopping at straight up and straight down.
    void turn(double yaw, double pitch);
    void teleport(Vec3 feet);

    /// Runs as many fixed steps as `seconds` completes, so that the frame rate changes nothing.
    void advance(const Movement& movement, double seconds);
    /// Blended between the last two steps, for a smooth view.
    [[nodiscard]] Vec3 eye() const;

    [[nodiscard]] std::optional<RayHit> target() const;
    /// Each returns whether the world changed.
    bool dig();
    bool place(Material material);

    /// Has the world save where the player is.
    void remember() const { world_.remember({body.feet, look, body.flying}); }

private:
    World& world_;
    Vec3 last_feet_{};
    double unspent_seconds_ = 0;
    bool jump_waits_ = false;  ///< Asked for in a frame too short to hold a step.
};

}  // namespace karst
