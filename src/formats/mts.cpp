// Luanti's schematics, versions 1 to 4.
#include <fmt/core.h>

#include "formats/block_palette.hpp"
#include "formats/model.hpp"

namespace karst {

namespace {

/// The states that a node's name and `param2` stand for in Minetest Game and those like it.
std::string states_of_node(std::string_view name, unsigned param2) {
    const auto has = [&](std::string_view part) {
        return name.find(part) != std::string_view::npos;
    };
    if (has("ladder") || has("torch_wall"))
        return fmt::format("facing={}", std::array{"south", "north", "west", "east"}[param2 & 3]);
    // The rest is a "facedir": which way its top points, and then quarter turns about that.
    const unsigned top = param2 % 32 / 4, turns = top == 5 ? 0 - param2 : param2;
    const auto facing = [&](unsigned more) { return heading_names[(turns + more) & 3]; };
    const char* half = top == 5 ? "top" : "bottom";
    if (has("stair_")) return fmt::format("facing={},half={}", facing(0), half);
    if (has("slab_")) return fmt::format("type={}", half);
    if (has("trapdoor"))
        return fmt::format("facing={},half={},open={}", facing(2), half, has("_open"));
    if (has("gate_")) return fmt::format("facing={},open={}", facing(0), has("_open"));
    if (has("door_")) {
        const bool opens_left = name.ends_with("_c"), opens_right = name.ends_with("_d");
        return fmt::format("facing={},hinge={},open={}",
                           facing(opens_left    ? 3
                                  : opens_right ? 1
                                                : 0),
                           name.ends_with("_b") || opens_right ? "right" : "left",
                           opens_left || opens_right);
    }
    return name.ends_with("tree") ? fmt::format("axis={}", "yzzxxyyy"[top]) : "";
}

}  // namespace

Model read_mts(std::string_view bytes, const std::string& file, ModelRules rules) {
    ByteReader in(bytes, file, std::endian::big);
    if (!bytes.starts_with("MTSM"))
        in.fail("this is not a Luanti schematic: it does not start with MTSM");
    in.take(4);
    const auto version = in.number<std::uint16_t>();
    if (version < 1 || version > 4)
        in.fail(fmt::format("its version is {}, and Karst reads 1 to 4", version),
                "save it again from Luanti");
    VoxelPos size;
    for (int axis = 0; axis < 3; ++axis) size[axis] = in.number<std::uint16_t>();
    check_model_size(in, size);
    // Luanti places a layer if its chance, of 127, beats a number from 1 up. Those above one that
    // is left out move down.
    std::vector<int> layers;
    for (int y = 0; y < size.y; ++y) {
        const int chance = version < 3 ? 127 : in.number<std::uint8_t>() >> (version == 3 ? 1 : 0);
        if (chance > 1 || rules == ModelRules::generator_1) layers.push_back(y);
    }
    if (layers.empty())
        in.fail("none of its layers has a chance of being placed",
                "give one a chance, and save it again");
    Model model{Volume({size.x, static_cast<int>(layers.size()), size.z})};
    if (std::ssize(layers) < size.y)
        model.notes.emplace_back("its layers that have no chance are left out, as in Luanti");
    std::vector<std::string_view> names(in.number<std::uint16_t>());
    BlockPalette palette(model, in);
    for (std::string_view& name : names) {
        name = in.take(in.number<std::uint16_t>());
        (void)palette.value_of(name,
                               "");  // So that materials come in the order of the file's names.
    }
    std::vector<Volume::Value> values(32 * names.size());  // By name and param2.
    const auto count = static_cast<std::size_t>(Volume(size).box().volume());
    const std::string nodes = in.inflate(std::min(4 * count, max_import_bytes));
    if (nodes.size() < 4 * count) in.fail_short();

    const auto byte = [&](std::size_t i) { return static_cast<unsigned char>(nodes[i]); };
    model.voxels.fill([&](VoxelPos p) -> std::size_t {
        // Luanti's z runs north, and ours south.
        const std::size_t node =
            (static_cast<std::size_t>(size.z - 1 - p.z) * size.y + layers[p.y]) * size.x + p.x;
        const std::size_t name = byte(2 * node) << 8U | byte(2 * node + 1);
        if (name >= names.size()) in.fail("it is damaged: a node has no name");
        const unsigned chance = byte(2 * count + node) & (version < 4 ? 255U : 127U);
        if ((chance == 0 && version > 1) || names[name] == "ignore") return 0;
        const unsigned param2 = byte(3 * count + node) % 32;
        Volume::Value& value = values[32 * name + param2];
        if (value == 0) value = palette.value_of(names[name], states_of_node(names[name], param2));
        return value;
    });
    return model;
}

}  // namespace karst
