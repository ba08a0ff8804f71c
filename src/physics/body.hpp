// The player's body and its physics.
#pragma once
#include <glm/vec2.hpp>

#include "voxel/chunk_source.hpp"
#include "voxel/space.hpp"

namespace karst {

/// What the player asks of the body.
struct Movement {
    glm::dvec2 along{};  ///< In x and z, of length up to 1.
    bool sprint = false;
    bool jump = false;  ///< Rises, when flying or swimming.
    bool descend =
        false;         ///< Sinks when flying or swimming, holds on to a ladder, and else sneaks.
    double pitch = 0;  ///< Degrees by which a swimmer's way leads up.
};

/// An upright box. Metres and seconds.
struct Body {
    /// The player's. A body's own size is its `girth` and `stature`.
    static constexpr double width = 0.6, height = 1.8, eye_height = 1.62, least_stature = 0.7;
    static constexpr double walk_speed = 4.3, sprint_speed = 7;
    static constexpr double fly_speed = 12, fly_sprint_speed = 40;
    static constexpr double swim_speed = 3, swim_sprint_speed = 5, sink_speed = 0.5;
    static constexpr double sneak_speed = 1.4, climb_speed = 2.6;
    static constexpr double step_height = 0.6;
    static constexpr double gravity = 28, jump_height = 1.25, top_fall_speed = 78;
    static constexpr double step_seconds = 1.0 / 120;

    Vec3 feet{};        ///< The middle of the underside.
    double rising = 0;  ///< Its vertical velocity.
    bool flying = false;
    double stature = height;  ///< Less while it crouches, down to `least_stature`.

    double girth = width;
    double scale = 1;  ///< Of its standing height, its eyes and its steps, over the player's.

    static constexpr double least_size = 0.05, most_size = 32;
    /// One that is not the player's size.
    void resize(double new_width, double new_height) {
        girth = new_width;
        stature = new_height;
        scale = new_height / height;
    }
    [[nodiscard]] Vec3 eye() const { return feet + Vec3(0, eye_height * scale, 0); }
    /// The voxels that it reaches into; those that it only touches are not among them.
    [[nodiscard]] VoxelBox voxels() const;
};

[[nodiscard]] bool is_swimming(const ChunkSource& world, const Body& body);

/// Advances by `Body::step_seconds`. Returns false for a body that is buried too deep to move.
bool step(const ChunkSource& world, Body& body, const Movement& movement);

/// Turns frames of any length into fixed steps, so that the frame rate changes nothing.
struct FixedTimestep {
    double unspent_seconds = 0;
    bool jump_waits = false;  ///< Asked for in a frame too short to hold a step.

    /// Returns where the feet were before the last step, if there was one.
    std::optional<Vec3> advance(const ChunkSource& world, Body& body, const Movement& movement,
                                double seconds);
};

}  // namespace karst
