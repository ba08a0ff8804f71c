#include "recipe/recipe_scatter.hpp"

#include "core/text.hpp"

namespace karst {
namespace {

/// One number, or the least and the most.
Interval sizes_in(const TomlValue& value, double limit) {
    const std::vector<TomlValue> ends = value.items();
    if (ends.empty() || ends.size() > 2)
        value.fail(in_quotes(value.key()) + " needs one or two numbers", "write [least, most]");
    const Interval range{ends.front().number(0.05, limit), ends.back().number(0.05, limit)};
    if (range.low > range.high) value.fail("the least is more than the most", "swap them");
    return range;
}

}  // namespace

void read_scattered(const TomlValue& table, const StructureReader& structures,
                    const MaterialTable& materials, Scatter& scatter) {
    const auto length = table.find("length"), radius = table.find("radius");
    const auto material = [&] {
        const TomlValue name = table.require("material", "material = \"NAME\"");
        return materials.require(name.text(), name.where());
    };
    if (!scatter.has_voxels && !table.find("prefab") && !table.find("material")) {
        if (table.find("sink")) table.fail("only a prefab can sink", "leave that out");
        if (!length && scatter.shape == Scatter::Shape::column)
            table.fail("a column needs a length", "add length = [2, 8]");
        scatter.length = length ? sizes_in(*length, Scatter::max_length) : Interval{1, 1};
        scatter.radius = radius ? sizes_in(*radius, Scatter::max_radius) : Interval{0.5, 0.5};
    } else if (table.find("prefab") || materials.is_plant(material())) {
        if (length || radius)
            table.fail("a prefab or a plant has no length or radius", "leave them out");
        if (scatter.shape == Scatter::Shape::column)
            table.find("shape").value().fail("a prefab or a plant cannot be a column",
                                             "write standing or hanging");
        if (table.find("material")) scatter.prefabs.push_back(structures.prefab_in(table));
        for (const TomlValue& name : list_in(table, "prefab", 16))
            scatter.prefabs.push_back(structures.prefab_named(name));
        if (scatter.prefabs.empty())
            table.fail("the list of prefabs is empty", "name one at least");
        for (const auto& prefab : scatter.prefabs) {
            scatter.length.high = std::max<double>(scatter.length.high, prefab->size.y);
            scatter.radius.high =
                std::max({scatter.radius.high, prefab->size.x / 2.0, prefab->size.z / 2.0});
        }
        if (const auto sink = table.find("sink"))
            scatter.sink = sink->integer(0, static_cast<int>(scatter.length.high) - 1);
    } else {
        if (table.find("sink")) table.fail("only a prefab can sink", "leave that out");
        scatter.material = material();
        scatter.length = sizes_in(table.require("length", "length = [1, 4]"), Scatter::max_length);
        scatter.radius =
            sizes_in(table.require("radius", "radius = [0.2, 0.6]"), Scatter::max_radius);
        if (!materials.is_full(scatter.material))
            table.fail("air and liquid cannot be scattered",
                       "name a cube, a smooth material or a plant");
    }
}

}  // namespace karst
