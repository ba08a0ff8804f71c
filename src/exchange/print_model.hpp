#pragma once
#include "exchange/export.hpp"
#include "exchange/part.hpp"

namespace karst {

struct PrintModel {
    std::vector<Part> parts;  ///< In metres, from no particular origin. None if the box is empty.
    PrintChanges changes;
};

/// The options' box as one manifold body on a base, of which no part is thinner than their nozzle
/// at their size. With `has_colors`, each part is of one plain colour. `report` is told the part
/// done.
[[nodiscard]] PrintModel make_print_model(const World& world, const ExportOptions& options,
                                          bool has_colors,
                                          const std::function<void(double)>& report);

}  // namespace karst
