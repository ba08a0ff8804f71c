#pragma once
#include <span>

#include <string>

#include "core/image.hpp"

namespace karst {

struct LegendEntry {
    std::string name;
    Color color;
};

/// Writes each name beside its colour, in a corner of the map. One too small to spare the room is
/// left alone.
void draw_legend(Image& map, std::span<const LegendEntry> entries);

}  // namespace karst
