// A Drainage, as the functions that formulas call.
#pragma once
#include "field/table.hpp"
#include "landform/banks.hpp"
#include "landform/drainage.hpp"

namespace karst {

/// The first four are a LandSample's, and the last five come from its Banks.
enum class LandPart : std::uint8_t {
    height,
    wetness,
    rise,
    distance,
    slope,
    north,  ///< How far the ground falls in a metre northwards.
    shore,
    level,
    ground,  ///< Its second argument is a plain height.
    current_x,
    current_z,
};
/// Those of a CavePoint. Away from water the level is -`no_height`.
enum class CavePart : std::uint8_t { depth, level, current_x, current_z };

[[nodiscard]] std::shared_ptr<const Table> land_table(std::shared_ptr<const Drainage> drainage,
                                                      LandPart part);
[[nodiscard]] std::shared_ptr<const Table> cave_table(std::shared_ptr<const Drainage> drainage,
                                                      CavePart part);

}  // namespace karst
