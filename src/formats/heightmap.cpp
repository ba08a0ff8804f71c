#include "formats/heightmap.hpp"

#include <fmt/core.h>

#include <cmath>
#include <numbers>

#include "core/files.hpp"
#include "core/text.hpp"

namespace karst {
namespace {

/// Of the middle of a tile that is named like N46E008; else 0.
double latitude_in_name(const std::string& file) {
    const std::string name = lower_case(Path(file).filename().string());
    for (std::size_t i = 0; i + 4 <= name.size(); ++i) {
        const auto degrees = parse_integer(name.substr(i + 1, 2));
        if (degrees && (name[i] == 'n' || name[i] == 's') &&
            (name[i + 3] == 'e' || name[i + 3] == 'w'))
            return static_cast<double>(name[i] == 'n' ? *degrees : -*degrees) + 0.5;
    }
    return 0;
}

Heightmap read_srtm(std::string_view bytes, const std::string& file) {
    ByteReader in(bytes, file, std::endian::big);
    // Far from the equator, a fine tile may have every other column only.
    const bool is_narrow = bytes.size() == std::size_t{2} * 1801 * 3601;
    const std::size_t depth = is_narrow               ? 3601
                              : bytes.size() % 2 == 0 ? exact_root(bytes.size() / 2)
                                                      : 0,
                      width = is_narrow ? 1801 : depth;
    if (depth < 2)
        in.fail(fmt::format("it is truncated, or no SRTM tile: its {} bytes do not make a square "
                            "of 16-bit samples",
                            bytes.size()),
                "get a whole copy, and unzip it; a tile has 1201 or 3601 samples a side");
    Heightmap map;
    set_size(map, static_cast<double>(width), static_cast<double>(depth), {file});
    set_spacing_in_degrees(map, 1.0 / (map.width - 1), 1.0 / (map.depth - 1),
                           latitude_in_name(file));
    map.values.resize(width * depth);
    for (float& value : map.values) {
        const auto metres = in.number<std::int16_t>();
        value = metres == INT16_MIN ? NAN : static_cast<float>(metres);
    }
    return map;
}

}  // namespace

Encoding encoding_named(std::string_view name, const Location& where) {
    const auto found = std::ranges::find(encoding_names, lower_case(name));
    if (found == encoding_names.end())
        throw InputError(where, "unknown encoding " + in_quotes(name),
                         suggest(name, {encoding_names.begin(), encoding_names.end()}));
    return static_cast<Encoding>(found - encoding_names.begin());
}

bool names_raw(const std::string& file) {
    const std::string ending = extension_of(file);
    return ending == ".raw" || ending == ".r16" || ending == ".r32";
}

bool names_picture(const std::string& file) {
    const std::string ending = extension_of(file);
    return ending == ".png" || ending == ".tif" || ending == ".tiff";
}

bool names_heightmap(const std::string& file) {
    return names_raw(file) || names_picture(file) || extension_of(file) == ".hgt" ||
           extension_of(file) == ".asc";
}

Heightmap read_heightmap(std::string_view bytes, const std::string& file,
                         const HeightmapLayout& layout) {
    if (!names_heightmap(file))
        throw InputError({file}, "this is not a heightmap that Karst reads",
                         "give a .png, .tif, .raw, .r16, .r32, .hgt or .asc file");
    const std::string ending = extension_of(file);
    Heightmap map = ending == ".png"      ? read_png_heights(bytes, file, layout.encoding)
                    : names_picture(file) ? read_tiff_heights(bytes, file, layout.encoding)
                    : ending == ".asc"    ? read_ascii_grid(bytes, file)
                    : ending == ".hgt"    ? read_srtm(bytes, file)
                                          : read_raw_heights(bytes, file, layout);
    if (std::ranges::all_of(map.values, [](float value) { return std::isnan(value); }))
        throw InputError({file}, "none of its samples has data", "check that it is the right file");
    return map;
}

PixelDecoder::PixelDecoder(Heightmap& map, double white, std::optional<Encoding> encoding,
                           std::string file)
    : white_(white), encoding_(encoding), file_(std::move(file)) {
    if (encoding.value_or(Encoding::brightness) == Encoding::brightness) {
        map.white = white;
    } else if (white == 255) {
        map.is_rounded = false;
    } else {
        throw InputError({file_},
                         "that encoding needs channels of 8 bits, and this picture's have more",
                         "use the tile as it was served, or choose brightness");
    }
}

float PixelDecoder::height(double red, double green, double blue) const {
    // Grey that has been through a lossy format is a little off.
    if (!encoding_ && std::max({red, green, blue}) - std::min({red, green, blue}) > white_ / 64)
        throw InputError({file_},
                         "the picture is coloured, and colours hold heights in more than one way",
                         "give --encoding NAME, or encoding = \"NAME\" in a recipe: terrain-rgb "
                         "for Terrain-RGB tiles (Mapbox, MapTiler), "
                         "terrarium for Terrarium tiles (Mapzen, AWS), or brightness");
    switch (encoding_.value_or(Encoding::brightness)) {
        case Encoding::terrain_rgb:
            return static_cast<float>((red * 65536 + green * 256 + blue) / 10 - 10000);
        case Encoding::terrarium: return static_cast<float>(red * 256 + green + blue / 256 - 32768);
        default: return static_cast<float>((2126 * red + 7152 * green + 722 * blue) / 10000);
    }
}

void infer_unit_of_floats(Heightmap& map) {
    map.is_rounded = false;
    if (std::ranges::none_of(map.values, [](float value) { return value < 0 || value > 1; }))
        map.white = 1;
}

std::size_t exact_root(std::size_t count) {
    const auto root = static_cast<std::size_t>(std::sqrt(static_cast<double>(count)));
    return root * root == count ? root : 0;
}

void set_size(Heightmap& map, double width, double depth, const Location& where) {
    if (std::max(width, depth) > Heightmap::max_side || width * depth > Heightmap::max_samples)
        throw InputError(where,
                         fmt::format("it is {:.0f} x {:.0f} samples, past the limits of {} a side "
                                     "and 8193 x 8193 in all",
                                     width, depth, Heightmap::max_side),
                         "crop it, or scale it down");
    map.width = static_cast<int>(width);
    map.depth = static_cast<int>(depth);
}

void set_spacing_in_degrees(Heightmap& map, double east, double north, double latitude) {
    constexpr double metres_a_degree = 111195;
    // A series, since the C library's cosine may differ between machines and terrain must not.
    const double angle = std::clamp(latitude, -89.5, 89.5) * (std::numbers::pi / 180);
    double cosine = 1;
    for (int n = 16; n > 0; n -= 2) cosine = 1 - cosine * angle * angle / (n * (n - 1));
    map.spacing_x = east * metres_a_degree * cosine;
    map.spacing_z = north * metres_a_degree;
    map.is_in_degrees = true;
}

}  // namespace karst
