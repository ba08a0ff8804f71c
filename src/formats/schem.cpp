// Versions 1 to 3. Karst's own materials ride in the metadata; docs/export.md has their layout.
#include "formats/schem.hpp"

#include "formats/block_palette.hpp"

namespace karst {
namespace {

constexpr std::int32_t minecraft_1_20_4 = 3700;

std::uint32_t take_varint(ByteReader& in) {
    std::uint32_t value = 0;
    for (unsigned shift = 0; shift < 35; shift += 7) {
        const auto byte = in.number<std::uint8_t>();
        value |= (byte & 127U) << shift;
        if (byte < 128) return value;
    }
    in.fail("it is damaged: a block's number is too long");
}

void put_varint(std::string& out, std::size_t value) {
    for (; value >= 128; value >>= 7U) out += static_cast<char>(value | 128U);
    out += static_cast<char>(value);
}

using ValuesByNumber = std::unordered_map<std::uint32_t, Volume::Value>;

void read_block_data(ByteReader data, const ValuesByNumber& by_number, Volume& voxels) {
    const auto count = static_cast<std::size_t>(voxels.box().volume());
    if (count > data.left()) data.fail_short();
    std::vector<Volume::Value> values(count);
    auto last = by_number.begin();
    for (Volume::Value& value : values) {
        if (const std::uint32_t number = take_varint(data); number != last->first)
            last = by_number.find(number);
        if (last == by_number.end()) data.fail("it is damaged: a block is not in its palette");
        value = last->second;
    }
    fill_from(voxels, values);
}

/// Tells whether another program has changed the blocks since Karst wrote them.
std::int32_t checksum_of_blocks(const std::map<std::uint32_t, std::string_view>& palette,
                                std::string_view data) {
    std::uint32_t sum = crc_of(data);
    for (const auto& entry : palette) sum = crc_of(entry.second, sum);
    return static_cast<std::int32_t>(sum);
}

Model read_own_blocks(Nbt::Fields own, const ByteReader& in, VoxelPos size) {
    Model model{.voxels = Volume(size), .is_own = true};
    ValuesByNumber by_number;
    for (const auto& entry : own["Palette"].fields()) {
        Nbt::Fields fields = entry.second.fields();
        model.palette.push_back(
            {std::string(fields["Name"].bytes()), std::string(fields["Definition"].bytes())});
        model.states.emplace_back(fields["States"].bytes());
        by_number[fields["Number"].integer().value_or(0)] =
            static_cast<Volume::Value>(model.palette.size());
    }
    if (by_number.empty()) in.fail("it is damaged: Karst's materials are missing from it");
    read_block_data(in.over(own["Data"].bytes()), by_number, model.voxels);
    return model;
}

}  // namespace

Model read_schem(std::string_view bytes, const std::string& file, ModelRules rules) {
    NbtFile nbt(bytes, file, "a Sponge schematic");
    const ByteReader& in = nbt.in;
    if (nbt.root["Schematic"].tag() == NbtTag::compound) nbt.root = nbt.root["Schematic"].fields();
    Nbt::Fields& fields = nbt.root;
    const std::string again = "save it as a Sponge .schem, as WorldEdit 7 does";
    VoxelPos size;
    for (int axis = 0; const char* name : {"Width", "Height", "Length"}) {
        const std::optional<std::int32_t> side = fields[name].integer();
        if (!side)
            in.fail(fmt::format("this is not a Sponge schematic: it has no {}", name), again);
        size[axis++] = *side;
    }
    // Early programs left the version out.
    if (const std::int32_t version = fields["Version"].integer().value_or(1);
        version < 1 || version > 3)
        in.fail(fmt::format("its version is {}, and Karst reads 1 to 3", version), again);
    check_model_size(in, size);
    if (fields["Blocks"].tag() == NbtTag::bytes) return read_mcedit(nbt, size);

    // Version 3 has the same tags as the others, in a compound of their own.
    Nbt::Fields blocks =
        fields["Blocks"].tag() == NbtTag::compound ? fields["Blocks"].fields() : fields;
    const Nbt data = blocks[blocks["Data"].tag() == NbtTag::bytes ? "Data" : "BlockData"];
    std::map<std::uint32_t, std::string_view> states;
    for (const auto& [state, number] : blocks["Palette"].fields()) {
        if (const std::optional<std::int32_t> value = number.integer()) states[*value] = state;
    }
    if (data.tag() != NbtTag::bytes || states.empty())
        in.fail("it has no blocks, or no palette of them", again);
    if (Nbt::Fields own = fields["Metadata"].fields()["Karst"].fields();
        own["Checksum"].integer() &&
        own["Checksum"].integer() == checksum_of_blocks(states, data.bytes()))
        return read_own_blocks(own, in, size);

    Model model{Volume(size)};
    BlockPalette palette(model, in, rules);
    ValuesByNumber by_number;
    for (const auto& [number, state] : states)
        by_number[number] =
            palette.value_of(state.substr(0, state.find('[')), split_states(state).second);
    read_block_data(in.over(data.bytes()), by_number, model.voxels);
    return model;
}

std::string encode_schem(VoxelPos size, std::span<const std::uint16_t> voxels,
                         std::span<const SchemBlock> palette) {
    std::map<std::uint32_t, std::string_view> states;
    std::map<std::string_view, std::uint32_t> by_state;
    std::vector<std::uint32_t> numbers;
    for (const SchemBlock& block : palette) {
        numbers.push_back(by_state.try_emplace(block.minecraft, by_state.size()).first->second);
        states[numbers.back()] = block.minecraft;
    }
    std::string data, own_data;
    for (const std::uint16_t voxel : voxels) {
        put_varint(data, numbers[voxel]);
        put_varint(own_data, voxel);
    }
    NbtWriter out;
    const auto write_own = [&] {
        out.int32("Checksum", checksum_of_blocks(states, data));
        out.compound("Palette", [&] {
            for (std::int32_t i = 0; i < std::ssize(palette); ++i) {
                out.compound(std::to_string(i), [&] {
                    out.int32("Number", i);
                    // As bytes, since NBT's text is not quite UTF-8.
                    out.bytes("Name", palette[i].own.name);
                    out.bytes("Definition", palette[i].own.definition);
                    out.text("States", palette[i].own_states);
                });
            }
        });
        out.bytes("Data", own_data);
    };
    out.compound("Schematic", [&] {
        out.int32("Version", 3);
        out.int32("DataVersion", minecraft_1_20_4);
        out.int16("Width", size.x);
        out.int16("Height", size.y);
        out.int16("Length", size.z);
        out.int32s("Offset", std::array{0, 0, 0});
        out.compound("Metadata", [&] { out.compound("Karst", write_own); });
        out.compound("Blocks", [&] {
            out.compound("Palette", [&] {
                for (const auto& [number, state] : states)
                    out.int32(state, static_cast<std::int32_t>(number));
            });
            out.bytes("Data", data);
        });
    });
    return out.finish();
}

}  // namespace karst
