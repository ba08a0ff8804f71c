// Luanti's schematics, versions 1 to 4.
#include <fmt/core.h>

#include "formats/model.hpp"

namespace karst {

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
    for (int names = in.number<std::uint16_t>(); names > 0; --names)
        model.palette.push_back({std::string(in.take(in.number<std::uint16_t>()))});
    const auto count = static_cast<std::size_t>(Volume(size).box().volume());
    const std::string nodes = in.inflate(std::min(4 * count, max_import_bytes));
    if (nodes.size() < 4 * count) in.fail_short();

    const auto byte = [&](std::size_t i) { return static_cast<unsigned char>(nodes[i]); };
    model.voxels.fill([&](VoxelPos p) -> std::size_t {
        // Luanti's z runs north, and ours south.
        const std::size_t node =
            (static_cast<std::size_t>(size.z - 1 - p.z) * size.y + layers[p.y]) * size.x + p.x;
        const std::size_t name = byte(2 * node) << 8U | byte(2 * node + 1);
        if (name >= model.palette.size()) in.fail("it is damaged: a node has no name");
        const unsigned chance = byte(2 * count + node) & (version < 4 ? 255U : 127U);
        return (chance == 0 && version > 1) || model.palette[name].name == "ignore" ? 0 : name + 1;
    });
    return model;
}

}  // namespace karst
