#include "recipe/recipe_sites.hpp"

#include <fmt/core.h>

#include "core/text.hpp"

namespace karst {
namespace {

constexpr int farthest_site = world_limit - 1024;
constexpr std::size_t max_building_kinds = 32;

std::optional<Material> solid_in(const TomlValue& table, std::string_view key,
                                 const MaterialTable& materials) {
    const auto name = table.find(key);
    if (!name) return std::nullopt;
    const Material material = materials.require(name->text(), name->where());
    if (!materials.is_full(material))
        name->fail(fmt::format("a {} is of a solid material, and {} is not one", key,
                               in_quotes(name->text())),
                   "name a cube or a smooth one");
    return material;
}

Groundwork read_groundwork(const TomlValue& table, const MaterialTable& materials) {
    const auto sink = table.find("sink");
    return {sink ? sink->integer(0, Prefab::max_side - 1) : 0,
            solid_in(table, "foundation", materials)};
}

/// Of the voxel that holds that place.
std::int32_t coordinate_in(const TomlValue& value) {
    return static_cast<std::int32_t>(std::floor(value.number(-farthest_site, farthest_site)));
}

/// Quarter turns clockwise from north.
int quarters_in(const TomlValue& heading) {
    const auto named =
        std::ranges::find(heading_names, heading.is_text() ? lower_case(heading.text()) : "");
    if (named != heading_names.end()) return static_cast<int>(named - heading_names.begin());
    try {
        return static_cast<int>(std::floor(heading.number(-3600, 3600) / 90 + 0.5));
    } catch (const InputError& error) {
        throw InputError(error.where(), error.cause(),
                         R"(write "north", "east", "south" or "west", or degrees)");
    }
}

}  // namespace

Place read_place(const TomlValue& table, const StructureReader& structures,
                 const MaterialTable& materials) {
    table.allow_only({"name", "prefab", "at", "heading", "sink", "foundation"});
    Place place{.prefab = structures.prefab_named(table.require("prefab", R"(prefab = "NAME")")),
                .groundwork = read_groundwork(table, materials)};
    const TomlValue at = table.require("at", "at = [0, 0]");
    const std::vector<TomlValue> parts = at.items();
    if (parts.size() != 2 && parts.size() != 3)
        at.fail("at needs two numbers or three",
                "write [x, z] to stand it on the ground, or [x, y, z]");
    place.is_on_ground = parts.size() == 2;
    place.at = {coordinate_in(parts[0]), place.is_on_ground ? 0 : coordinate_in(parts[1]),
                coordinate_in(parts.back())};
    // As it is written, a prefab faces south.
    if (const auto heading = table.find("heading")) place.turns = (quarters_in(*heading) + 2) & 3;
    return place;
}

Settlement read_settlement(const TomlValue& table, const StructureReader& structures,
                           const MaterialTable& materials) {
    table.allow_only({"name", "seed", "at", "spacing", "chance", "where", "radius", "count",
                      "buildings", "centre", "path", "bridge", "sink", "foundation"});
    Settlement settlement{.path = solid_in(table, "path", materials),
                          .bridge = solid_in(table, "bridge", materials),
                          .groundwork = read_groundwork(table, materials)};
    if (settlement.bridge && !settlement.path)
        table.fail("there is a bridge, and no path to cross it", R"(add path = "MATERIAL")");
    if (!settlement.bridge) settlement.bridge = settlement.path;
    if (const auto name = table.find("name")) settlement.name = name->text();
    if (const auto radius = table.find("radius"))
        settlement.radius = radius->integer(Settlement::min_radius, Settlement::max_radius);
    if (const auto chance = table.find("chance")) settlement.chance = chance->number(0, 1);
    if (const auto spacing = table.find("spacing")) {
        settlement.spacing = spacing->integer(1, 1 << 16);
        if (settlement.spacing <= 2 * settlement.reach())
            spacing->fail(
                fmt::format("a settlement with a radius of {} does not fit in a cell of {}",
                            settlement.radius, settlement.spacing),
                fmt::format("write spacing = {} or more, or a smaller radius",
                            2 * settlement.reach() + 1));
    }
    if (const auto at = table.find("at")) {
        const std::vector<TomlValue> parts = at->items();
        if (parts.size() != 2) at->fail("at needs two numbers", "write [x, z]");
        settlement.around = {coordinate_in(parts[0]), 0, coordinate_in(parts[1])};
    }
    settlement.count = range_in(table, "count", 1, Settlement::max_buildings, settlement.count,
                                "to several settlements");
    const TomlValue buildings = table.require("buildings", R"(buildings = ["PREFAB"])");
    for (const TomlValue& name : list_in(table, "buildings", max_building_kinds))
        settlement.buildings.push_back(structures.prefab_named(name));
    if (settlement.buildings.empty())
        buildings.fail("the list of buildings is empty", "name one prefab at least");
    if (const auto centre = table.find("centre"))
        settlement.centre = structures.prefab_named(*centre);
    return settlement;
}

}  // namespace karst
