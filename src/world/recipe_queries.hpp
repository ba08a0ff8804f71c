// Questions that the recipe answers with no chunk loaded, and so with no regard to edits. Each runs
// on the world's workers.
#pragma once
#include "terrain/surface_finder.hpp"
#include "world/world.hpp"

namespace karst {

/// Takes the columns as a grid of `width` by `depth`, whose neighbours are searched together.
/// `place(i)` gives the x and z of the ith, and `use(i, surface)` is called from any thread.
void find_surfaces(const World& world, std::size_t width, std::size_t depth,
                   const std::function<glm::dvec2(std::size_t)>& place,
                   const std::function<void(std::size_t, const ColumnSurface&)>& use);

/// Throws an InputError that suggests a name.
[[nodiscard]] NodeId require_field(const Recipe& recipe, std::string_view name);

/// `point(i)` gives the place of the ith value, in metres.
void sample_field(const World& world, NodeId field, const std::function<Vec3(std::size_t)>& point,
                  std::span<double> values);
/// At `origin` + index × `step`, with x fastest, then z, then y.
void sample_field_grid(const World& world, NodeId field, Vec3 origin, Vec3 step, glm::ivec3 size,
                       double* values);

}  // namespace karst
