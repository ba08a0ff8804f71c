#include "formats/heightmap.hpp"

#include <fmt/core.h>

#include <cmath>
#include <numbers>

#include "core/files.hpp"
#include "core/text.hpp"

namespace karst {
namespace {

/// 0 if there is none.
std::size_t exact_root(std::size_t count) {
    const auto root = static_cast<std::size_t>(std::sqrt(static_cast<double>(count)));
    return root * root == count ? root : 0;
}

std::size_t side_of_words(std::string_view bytes) {
    return bytes.size() % 2 == 0 ? exact_root(bytes.size() / 2) : 0;
}

Heightmap read_raw(std::string_view bytes, const std::string& file, const RawLayout& raw) {
    ByteReader in(bytes, file, raw.order);
    // No square is twice another, so the size tells 8 bits from 16.
    const bool may_be_bytes = extension_of(file) == ".raw";
    const std::size_t side =
        std::max(side_of_words(bytes), may_be_bytes ? exact_root(bytes.size()) : 0);
    const std::size_t width = raw.width > 0 ? raw.width : side,
                      depth = raw.width > 0 ? raw.depth : side;
    const bool is_bytes = may_be_bytes && bytes.size() == width * depth;
    if (width == 0 || (!is_bytes && bytes.size() != 2 * width * depth))
        in.fail(fmt::format("it is truncated, or not {}: its {} bytes do not make such a grid",
                            raw.width > 0 ? fmt::format("{} x {}", width, depth) : "square",
                            bytes.size()),
                "give its true size, as --size WxH or as size = [W, H] in a recipe");
    Heightmap map{.white = is_bytes ? 255 : 65535};
    set_size(map, static_cast<double>(width), static_cast<double>(depth), {file});
    map.values.resize(width * depth);
    for (float& value : map.values)
        value = is_bytes ? in.number<std::uint8_t>() : in.number<std::uint16_t>();
    return map;
}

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
    const std::size_t depth = is_narrow ? 3601 : side_of_words(bytes),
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

bool names_heightmap(const std::string& file) {
    const std::string ending = extension_of(file);
    return ending == ".png" || ending == ".raw" || ending == ".r16" || ending == ".hgt" ||
           ending == ".asc";
}

Heightmap read_heightmap(std::string_view bytes, const std::string& file, const RawLayout& raw) {
    if (!names_heightmap(file))
        throw InputError({file}, "this is not a heightmap that Karst reads",
                         "give a .png, .raw, .r16, .hgt or .asc file");
    const std::string ending = extension_of(file);
    Heightmap map = ending == ".png"   ? read_png_heights(bytes, file)
                    : ending == ".asc" ? read_ascii_grid(bytes, file)
                    : ending == ".hgt" ? read_srtm(bytes, file)
                                       : read_raw(bytes, file, raw);
    if (std::ranges::all_of(map.values, [](float value) { return std::isnan(value); }))
        throw InputError({file}, "none of its samples has data", "check that it is the right file");
    return map;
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
