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

/// How the colours of a picture hold heights.
enum class Encoding : std::uint8_t { brightness, terrain_rgb, terrarium };
inline constexpr std::array<std::string_view, 3> encoding_names = {"brightness", "terrain-rgb",
                                                                   "terrarium"};
/// Throws InputError at `where`.
[[nodiscard]] Encoding encoding_named(std::string_view name, const Location& where);

/// What a file cannot say of itself.
struct HeightmapLayout {
    int width = 0, depth = 0;  ///< 0 for a square.
    std::endian order = std::endian::little;
    std::optional<Encoding> encoding;  ///< A coloured picture needs one.
    /// Refuses a RAW file that is noise in this layout, and smooth ground in another.
    bool checks_for_noise = true;
};

/// Whether the name ends as that kind of file's does.
[[nodiscard]] bool names_heightmap(const std::string& file);
[[nodiscard]] bool names_raw(const std::string& file);
[[nodiscard]] bool names_picture(const std::string& file);

/// By the ending of `file`, which names it in messages. Each throws InputError.
[[nodiscard]] Heightmap read_heightmap(std::string_view bytes, const std::string& file,
                                       const HeightmapLayout& layout = {});
[[nodiscard]] Heightmap read_png_heights(std::string_view bytes, const std::string& file,
                                         std::optional<Encoding> encoding = {});
[[nodiscard]] Heightmap read_tiff_heights(std::string_view bytes, const std::string& file,
                                          std::optional<Encoding> encoding = {});
[[nodiscard]] Heightmap read_raw_heights(std::string_view bytes, const std::string& file,
                                         const HeightmapLayout& layout);
[[nodiscard]] Heightmap read_ascii_grid(std::string_view bytes, const std::string& file);

/// For the readers: turns the pixels of a picture into the samples of `map`.
class PixelDecoder {
public:
    /// `white` is the most that a channel holds. `map` is told what its values mean.
    PixelDecoder(Heightmap& map, double white, std::optional<Encoding> encoding, std::string file);
    /// Throws InputError for a colour, if there is no encoding.
    [[nodiscard]] float height(double red, double green, double blue) const;

private:
    double white_;
    std::optional<Encoding> encoding_;
    std::string file_;
};

/// For the readers of floats with no stated unit: those that all lie from 0 to 1 are parts of
/// white, as terrain editors write them. Any others are metres.
void infer_unit_of_floats(Heightmap& map);
/// Metres. Programs mark no data with numbers far beyond it.
inline constexpr double max_sample_height = 1e6;
/// 0 if `count` is no square.
[[nodiscard]] std::size_t exact_root(std::size_t count);

/// For the readers: sets the size, or refuses one that is past the limits.
void set_size(Heightmap& map, double width, double depth, const Location& where);
/// For the readers: sets the spacing of a grid that is in degrees.
void set_spacing_in_degrees(Heightmap& map, double east, double north, double latitude);

}  // namespace karst
