#pragma once
#include "exchange/export.hpp"
#include "exchange/part.hpp"

namespace karst {

/// The options' box within their budget of triangles, as one part whose corners' `light` is their
/// whole colour. It has as many as the budget, or one fewer, unless the box has not that many to
/// give. Positions are from `origin`. `report` is told the part done.
[[nodiscard]] Part make_light_model(const World& world, const ExportOptions& options,
                                    VoxelPos origin, const std::function<void(double)>& report);

/// The same triangles as parts of plain colours, for a format that has no colours at its corners.
[[nodiscard]] std::vector<Part> split_by_color(const Part& model);

}  // namespace karst
