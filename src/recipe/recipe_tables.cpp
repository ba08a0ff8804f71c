#include "recipe/recipe_tables.hpp"

#include <fmt/core.h>

#include "core/text.hpp"
#include "recipe/height_repair.hpp"
#include "recipe/height_table.hpp"
#include "recipe/passage_table.hpp"
#include "recipe/survey_gaps.hpp"

namespace karst {
namespace {

constexpr std::size_t max_tables = 16;

/// Two numbers, or one for both.
std::array<double, 2> pair_in(const TomlValue& table, std::string_view key, double low, double high,
                              std::array<double, 2> otherwise) {
    const auto value = table.find(key);
    if (!value) return otherwise;
    const std::vector<TomlValue> items = value->items();
    if (items.empty() || items.size() > 2)
        value->fail(in_quotes(key) + " needs one or two numbers",
                    "write one, or two in [brackets]");
    return {items.front().number(low, high), items.back().number(low, high)};
}

/// It adds the number of its own to `samples`.
std::shared_ptr<const Table> read_heights(const TomlValue& table, RecipeFiles& files,
                                          std::size_t& samples) {
    table.allow_only(
        {"file", "spacing", "height", "exaggerate", "smooth", "size", "big_endian", "encoding"});
    const auto size = pair_in(table, "size", 1, Heightmap::max_side, {});
    const auto big_endian = table.find("big_endian"), height = table.find("height"),
               exaggerate = table.find("exaggerate"), smooth = table.find("smooth");
    if (size[0] != std::floor(size[0]) || size[1] != std::floor(size[1]))
        table.fail("the size counts samples", "write whole numbers");
    const TomlValue file = table.require("file", R"(file = "heights.png")");
    const std::string path = file.text();
    if ((size[0] != 0 || big_endian) && names_heightmap(path) && !names_raw(path))
        table.fail("size and big_endian are only for a RAW file", "leave them out");
    HeightmapLayout layout{
        static_cast<int>(size[0]), static_cast<int>(size[1]),
        big_endian && big_endian->boolean() ? std::endian::big : std::endian::little};
    if (files.generator() == 1) {
        layout.checks_for_noise = false;
        if (extension_of(path) == ".png") layout.encoding = Encoding::brightness;
    }
    if (const auto encoding = table.find("encoding")) {
        if (!names_picture(path))
            encoding->fail("an encoding is only for a PNG or TIFF file", "leave it out");
        layout.encoding = encoding_named(encoding->text(), encoding->where());
    }
    const bool smooths = smooth && smooth->boolean();
    const std::string options =
        fmt::format("heightmap {} {} {} {} {} {}", files.generator(), size[0], size[1],
                    layout.order == std::endian::big,
                    layout.encoding ? static_cast<int>(*layout.encoding) : -1, smooths);
    const auto heights =
        files.import_once(file, options, [&](std::string_view bytes, const std::string& name) {
            Heightmap map = read_heightmap(bytes, name, layout);
            fill_voids(map);
            if (smooths && map.is_rounded) remove_terraces(map);
            return HeightPyramid(std::move(map));
        });
    const Heightmap& map = heights->map;
    if (height && !map.white)
        height->fail("this file's heights are in metres already",
                     "leave it out, or write exaggerate");
    const auto spacing = pair_in(table, "spacing", min_spacing_metres, max_spacing_metres,
                                 {map.spacing_x, map.spacing_z});
    const double white_metres =
        height ? height->number(0, max_height_metres) : default_white_metres;
    const double scale = (map.white ? white_metres / *map.white : 1) *
                         (exaggerate ? exaggerate->number(0, max_exaggeration) : 1);
    samples += map.values.size();
    return std::make_shared<const HeightTable>(heights, Vec3(spacing[0], scale, spacing[1]));
}

std::shared_ptr<const Table> read_survey(const TomlValue& table, RecipeFiles& files) {
    table.allow_only({"file", "origin", "size", "clearance"});
    PassageSizes sizes;
    sizes.usual = pair_in(table, "size", 0.1, 100, sizes.usual);
    sizes.least = pair_in(table, "clearance", 0, 100, sizes.least);
    const auto given = table.find("origin");
    const Vec3 origin = given ? given->point(world_limit / 2.0) : Vec3(0);
    const TomlValue file = table.require("file", R"(file = "cave.3d")");
    const std::string options =
        fmt::format("survey {} {} {} {} {} {} {} {}", files.generator(), sizes.usual[0],
                    sizes.usual[1], sizes.least[0], sizes.least[1], origin.x, origin.y, origin.z);
    return files.import_once(file, options, [&](std::string_view bytes, const std::string& name) {
        CaveSurvey survey = read_survex(bytes, name);
        if (files.generator() > 1) fill_section_gaps(survey);
        return PassageTable(survey, sizes, origin, name);
    });
}

std::vector<TomlValue> entries_in(const TomlValue& root, std::string_view key) {
    const auto tables = root.find(key);
    std::vector<TomlValue> entries = tables ? tables->entries() : std::vector<TomlValue>();
    if (entries.size() > max_tables)
        entries.back().fail(fmt::format("there are more than the limit of {} {}", max_tables, key),
                            "merge some of them");
    return entries;
}

}  // namespace

void read_tables(const TomlValue& root, RecipeFiles& files, Compiler& compiler) {
    std::size_t samples = 0;
    for (const TomlValue& table : entries_in(root, "heightmaps")) {
        const std::shared_ptr<const Table> heights = read_heights(table, files, samples);
        if (samples > 2 * Heightmap::max_samples)
            table.fail(fmt::format("the heightmaps pass the limit of {} samples in all",
                                   2 * Heightmap::max_samples),
                       "scale some of them down");
        compiler.define(table.key(), heights, table.where());
    }
    for (const TomlValue& table : entries_in(root, "surveys"))
        compiler.define(table.key(), read_survey(table, files), table.where());
}

}  // namespace karst
