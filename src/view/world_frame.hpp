// What a Frame takes from a world. No renderer reads a world itself.
#pragma once
#include "view/frame.hpp"
#include "world/world.hpp"

namespace karst {

/// A frame with the world's atmosphere and hour, and with the liquid that the first camera is in.
/// `terrain` is the world, or its resident chunks.
[[nodiscard]] Frame frame_in(const World& world, const ChunkSource& terrain,
                             std::vector<Camera> cameras);
[[nodiscard]] inline Frame frame_in(const World& world, const Camera& camera) {
    return frame_in(world, world, {camera});
}

/// Whether a camera there is clear of all that blocks the view.
[[nodiscard]] bool is_in_the_open(const ChunkSource& world, Vec3 eye);

}  // namespace karst
