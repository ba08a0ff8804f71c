// For what is built of small boxes.
#pragma once
#include "app/effects/text_mesher.hpp"
#include "view/world_frame.hpp"
#include "voxel/pose.hpp"

namespace karst {

/// `centre` and `size` are in the pose's own space.
[[nodiscard]] BoxInstance box_at(const Pose& pose, Vec3 centre, Vec3 size, glm::vec3 color);
[[nodiscard]] BoxInstance rod_between(Vec3 from, Vec3 to, double width, glm::vec3 color);
/// Adds the edges of a box, as thick as suits their distance. `color` is as it is to be seen.
void add_outline(Frame& frame, const Bounds& bounds, glm::vec3 color);
/// Adds a line of text that is `height` metres high. `top` is the middle of its upper edge, in the
/// board's own space and in such heights.
void add_letters(std::vector<BoxInstance>& boxes, const TextMesher::Line& line, const Pose& board,
                 Vec3 top, double height, glm::vec3 color);
/// A cube that has rolled through `rotation` radians.
[[nodiscard]] BoxInstance tumbled(Vec3 centre, double size, double rotation, glm::vec3 color);

}  // namespace karst
