// What is written on a map.
#pragma once
#include <span>

#include <string>

#include "core/image.hpp"
#include "voxel/coords.hpp"

namespace karst {

struct LegendEntry {
    std::string name;
    Color color;
};

/// Writes each name beside its colour, in a corner of the map. One too small to spare the room is
/// left alone.
void draw_legend(Image& map, std::span<const LegendEntry> entries);

/// Rules lines at round coordinates, writes those along the right and the bottom, and adds a scale
/// bar. The map's first pixel starts at `corner`, and each is `scale` metres.
void draw_grid(Image& map, VoxelPos corner, int scale);

/// The maps, which have one size, in rows, each with its caption in a corner.
[[nodiscard]] Image contact_sheet(std::span<const Image> maps,
                                  std::span<const std::string> captions);

}  // namespace karst
