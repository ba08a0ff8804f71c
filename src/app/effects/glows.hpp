#pragma once
#include "view/frame.hpp"

namespace karst {

/// Something that would light what is round it.
struct Glow {
    Vec3 position;
    glm::vec3 color;
};

/// Gives the frame as many of the nearest as it can afford. The last of them fade as the first that
/// is left out comes near, so none is seen to switch on.
void light_with(std::vector<Glow> glows, const ChunkSource& world, Frame& frame);

}  // namespace karst
