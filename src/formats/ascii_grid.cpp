// ESRI's ASCII grids.
#include <fmt/core.h>

#include <cmath>
#include <map>

#include "core/text.hpp"
#include "formats/heightmap.hpp"

namespace karst {
namespace {

class Words {
public:
    Words(std::string_view bytes, const std::string& file)
        : text_(clean_text(bytes)), where_{file, 1} {
        next();
    }

    /// Empty at the end.
    [[nodiscard]] std::string_view word() const { return word_; }
    [[nodiscard]] const Location& where() const { return where_; }
    [[nodiscard]] std::size_t bytes() const { return text_.size(); }
    void next() {
        const auto is_gap = [](char c) { return static_cast<unsigned char>(c) <= ' '; };
        int breaks = 0;
        for (; end_ < text_.size() && is_gap(text_[end_]); ++end_)
            breaks += text_[end_] == '\n' ? 1 : 0;
        const std::size_t first = end_;
        while (end_ < text_.size() && !is_gap(text_[end_])) ++end_;
        word_ = std::string_view(text_).substr(first, end_ - first);
        if (!word_.empty()) where_.line += breaks;
    }

    /// NaN if it says so. It may have a decimal comma, as ArcGIS writes in some countries.
    [[nodiscard]] std::optional<double> number() const {
        if (const auto value = parse_number(word_)) return value;
        std::string text = lower_case(word_);
        std::ranges::replace(text, ',', '.');
        return text == "nan" || text == "-nan" || text == "null" ? NAN : parse_number(text);
    }
    double take_number() {
        const auto value = number();
        if (!value)
            fail((word_.empty() ? "the end of the file" : in_quotes(word_)) + " is not a number",
                 "write a number there, with blanks between numbers");
        next();
        return *value;
    }
    [[noreturn]] void fail(const std::string& cause, const std::string& remedy) const {
        throw InputError(where_, cause, remedy);
    }

private:
    std::string text_;
    Location where_;
    std::string_view word_;
    std::size_t end_ = 0;
};

using Header = std::map<std::string, double>;

Header read_header(Words& words) {
    const std::vector<std::string_view> keys = {
        "ncols",     "nrows",    "xllcorner", "yllcorner", "xllcenter",
        "yllcenter", "cellsize", "dx",        "dy",        "nodata_value"};
    Header header;
    while (!words.word().empty() && !words.number()) {
        const std::string key = lower_case(words.word());
        if (std::ranges::count(keys, key) == 0)
            words.fail("unknown keyword " + in_quotes(words.word()) + " for an ESRI grid",
                       suggest(key, keys));
        words.next();
        const double value = words.number().value_or(1);
        if ((key == "ncols" || key == "nrows") && !(value >= 1 && value == std::floor(value)))
            words.fail(key + " is not a whole number from 1 up", "write the grid's size there");
        if ((key == "cellsize" || key == "dx" || key == "dy") && !(value > 0 && value <= 1e6))
            words.fail(key + " is not a number above 0, up to a million",
                       "write the distance between samples there");
        header[key] = words.take_number();
    }
    for (const char* key : {"ncols", "nrows"}) {
        if (!header.contains(key))
            words.fail(fmt::format("the header has no {}", key),
                       fmt::format("add a line like: {} 100", key));
    }
    return header;
}

}  // namespace

Heightmap read_ascii_grid(std::string_view bytes, const std::string& file) {
    Words words(bytes, file);
    const Header header = read_header(words);
    const auto value_of = [&](const char* key, double otherwise) {
        return header.contains(key) ? header.at(key) : otherwise;
    };
    Heightmap map;
    set_size(map, header.at("ncols"), header.at("nrows"), {file, 1});
    map.spacing_x = value_of("dx", value_of("cellsize", 1));
    map.spacing_z = value_of("dy", value_of("cellsize", 1));
    // The format has no word for its unit, but tiny cells at a longitude and a latitude are
    // degrees.
    const double west = value_of("xllcorner", value_of("xllcenter", 0)),
                 south = value_of("yllcorner", value_of("yllcenter", 0));
    const bool is_global =
        west == -180 && south >= -90 && south + map.spacing_z * map.depth <= 90.5;
    if (is_global || (map.spacing_z < (west == 0 && south == 0 ? 0.01 : 0.1) &&
                      std::abs(west) <= 360 && std::abs(south) <= 90))
        set_spacing_in_degrees(map, map.spacing_x, map.spacing_z,
                               south + map.spacing_z * map.depth / 2);

    const double no_data = value_of("nodata_value", -9999);
    const std::size_t count = static_cast<std::size_t>(map.width) * map.depth;
    map.values.reserve(std::min(count, words.bytes() / 2));
    while (map.values.size() < count && !words.word().empty()) {
        const double value = words.take_number();
        const bool is_known = value != no_data && std::abs(value) <= max_sample_height;
        map.values.push_back(is_known ? static_cast<float>(value) : NAN);
        map.is_rounded = map.is_rounded && (!is_known || value == std::floor(value));
    }
    if (map.values.size() < count)
        words.fail(fmt::format("it is truncated: it has {} of the {} x {} values that it announces",
                               map.values.size(), map.width, map.depth),
                   "get a whole copy, or correct ncols and nrows");
    if (!words.word().empty())
        words.fail(fmt::format("it has more than the {} x {} values that it announces", map.width,
                               map.depth),
                   "correct ncols and nrows");
    return map;
}

}  // namespace karst
