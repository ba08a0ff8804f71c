// Litematica's schematics: regions, each with a palette and its blocks' places in that, packed
// without gaps into 64-bit words.
#include "formats/block_palette.hpp"
#include "formats/nbt.hpp"

namespace karst {
namespace {

struct LitematicRegion {
    VoxelBox box;
    Nbt::Fields fields;
};

/// A size below 0 runs back from the position. The blocks still start at the lowest corner.
VoxelBox box_of_region(Nbt::Fields& region, const ByteReader& in) {
    Nbt::Fields position = region["Position"].fields(), size = region["Size"].fields();
    VoxelBox box;
    for (int axis = 0; axis < 3; ++axis) {
        const char* name = std::array{"x", "y", "z"}[axis];
        const std::int64_t start = position[name].integer().value_or(INT32_MAX),
                           side = size[name].integer().value_or(0);
        if (side == 0 || std::max(std::abs(start), std::abs(side)) > world_limit / 4)
            in.fail("it is damaged: a region has no place or no size");
        box.min[axis] = static_cast<std::int32_t>(side > 0 ? start : start + side + 1);
        box.max[axis] = static_cast<std::int32_t>(box.min[axis] + std::abs(side) - 1);
    }
    return box;
}

std::vector<Volume::Value> values_of_palette(const Nbt& list, BlockPalette& palette,
                                             const ByteReader& in) {
    std::vector<Volume::Value> values;
    list.for_each_item([&](const Nbt& item) {
        Nbt::Fields block = item.fields();
        if (block["Name"].tag() != NbtTag::text || values.size() > UINT16_MAX)
            in.fail("it is damaged: its palette is not one of blocks");
        std::string states;
        for (const auto& [name, value] : block["Properties"].fields())
            states += fmt::format("{}{}={}", states.empty() ? "" : ",", name, value.bytes());
        values.push_back(palette.value_of(block["Name"].bytes(), states));
    });
    return values;
}

}  // namespace

Model read_litematic(std::string_view bytes, const std::string& file) {
    NbtFile nbt(bytes, file, "a Litematica schematic");
    const ByteReader& in = nbt.in;
    std::vector<LitematicRegion> regions;
    VoxelBox all = VoxelBox::nothing();
    double volume = 0;
    for (const auto& entry : nbt.root["Regions"].fields()) {
        Nbt::Fields fields = entry.second.fields();
        const VoxelBox box = box_of_region(fields, in);
        all = all.joined(box);
        volume += box.volume();
        regions.push_back({box, std::move(fields)});
    }
    if (regions.empty())
        in.fail("this is not a Litematica schematic: it has no regions",
                "save it again from Litematica");
    const VoxelPos size = all.moved(-all.min).max.moved(1, 1, 1);
    check_model_size(in, size);
    if (volume > Model::max_voxels)
        in.fail(fmt::format("its regions pass the limit of {} voxels in all", Model::max_voxels),
                "split it into parts");

    Model model{Volume(size)};
    BlockPalette palette(model, in);
    std::vector<Volume::Value> values(static_cast<std::size_t>(all.volume()));
    for (LitematicRegion& region : regions) {
        const std::vector<Volume::Value> by_place =
            values_of_palette(region.fields["BlockStatePalette"], palette, in);
        if (by_place.empty()) in.fail("it is damaged: a region has no palette");
        const unsigned bits =
            std::max(static_cast<unsigned>(std::bit_width(by_place.size() - 1)), 2U);
        ByteReader words = in.over(region.fields["BlockStates"].bytes());
        std::uint64_t word = 0;
        unsigned left = 0;
        region.box.moved(-all.min).for_each([&](VoxelPos p) {
            std::uint64_t place = word;
            if (left < bits) {
                word = words.number<std::uint64_t>();
                place |= word << left;
                word >>= bits - left;
                left += 64;
            } else {
                word >>= bits;
            }
            left -= bits;
            place &= (1U << bits) - 1;
            if (place >= by_place.size()) in.fail("it is damaged: a block is not in its palette");
            // Where regions overlap, one's air does not wipe out another's blocks.
            Volume::Value& value =
                values[(static_cast<std::size_t>(p.y) * size.z + p.z) * size.x + p.x];
            if (value == 0 || model.palette[by_place[place] - 1].name != "minecraft:air")
                value = by_place[place];
        });
    }
    fill_from(model.voxels, values);
    return model;
}

}  // namespace karst
