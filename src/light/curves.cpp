#include "light/curves.hpp"

#include <glm/common.hpp>
#include <glm/exponential.hpp>
#include <glm/geometric.hpp>

namespace karst::curves {

using glm::dot;
using glm::exp2;
using glm::max;
using glm::vec3;

#include "light/curves.glsl"

}  // namespace karst::curves
