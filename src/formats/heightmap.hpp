#pragma once
#include <optional>
#include <vector>

#include "formats/bytes.hpp"

namespace karst {

/// Heights on a grid, as a file gives them.
struct Heightmap {
    static constexpr int max_side = 16385;
    static constexpr std::size_t max_samples = std::size_t{8193} * 8193;

    int width = 0, depth = 0;
    std::vector<float> values;  ///< Rows from the north, each from the west. NaN is no data.
    /// The value of full white in a picture or a RAW file. In any other, values are metres.
    std::optional<double> white;
    bool is_rounded = true;               ///< To whole numbers.
    double spacing_x = 1, spacing_z = 1;  ///< Metres between samples.
    bool is_in_degrees = false;           ///< As the file gave the spacing.
};

/// What a RAW file cannot say of itself.
struct RawLayout {
    int width = 0, depth = 0;  ///< 0 for a square.
    std::endian order = std::endian::little;
};

/// Whether the name ends as a heightmap's does.
[[nodiscard]] bool names_heightmap(const std::string& file);

/// By the ending of `file`, which names it in messages. Each throws InputError.
[[nodiscard]] Heightmap read_heightmap(std::string_view bytes, const std::string& file,
                                       const RawLayout& raw = {});
[[nodiscard]] Heightmap read_png_heights(std::string_view bytes, const std::string& file);
[[nodiscard]] Heightmap read_ascii_grid(std::string_view bytes, const std::string& file);

/// For the readers: sets the size, or refuses one that is past the limits.
void set_size(Heightmap& map, double width, double depth, const Location& where);
/// For the readers: sets the spacing of a grid that is in degrees.
void set_spacing_in_degrees(Heightmap& map, double east, double north, double latitude);

}  // namespace karst
