#pragma once
#include "app/effects/boxes.hpp"
#include "app/effects/glows.hpp"
#include "world/treasure_map.hpp"

namespace karst {

/// Metres within which treasure is drawn.
inline constexpr double treasure_sight = 72;

/// Adds an open chest with a gem over it, and motes that rise from it, through the ground if it is
/// buried. Its light goes to `glows`.
void draw_treasure(const Treasure& treasure, const ChunkSource& world, Frame& frame,
                   std::vector<Glow>& glows);

/// Sparks that burst from a place.
struct Burst {
    static constexpr double seconds = 2.2;

    Vec3 position;
    Color color;
    double start;  ///< On the frame's clock.
    double size;   ///< Metres that they fly.

    void draw(Frame& frame, std::vector<Glow>& glows) const;
};

}  // namespace karst
