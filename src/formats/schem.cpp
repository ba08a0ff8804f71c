// Sponge's schematics, versions 1 to 3. They are NBT, of which only the wanted tags are kept.
#include <fmt/core.h>

#include <map>

#include "formats/model.hpp"

namespace karst {
namespace {

enum class Tag : std::uint8_t {
    end,
    int8,
    int16,
    int32,
    int64,
    float32,
    float64,
    bytes,
    text,
    list,
    compound,
    int32s,
    int64s
};

constexpr int max_depth = 512;
constexpr std::size_t max_states = 65535;

struct Contents {
    std::map<std::string_view, std::int32_t> numbers;
    std::map<std::uint32_t, std::string_view> states;  ///< By their numbers in the data.
    std::optional<std::string_view> data;
    bool is_mcedit = false;
};

class NbtReader {
public:
    explicit NbtReader(ByteReader& in) : in_(in) {}

    Contents read() {
        if (in_.left() == 0 || tag() != Tag::compound)
            in_.fail("this is not a Sponge schematic: it is not NBT");
        text();
        read_schematic(0);
        return std::move(found_);
    }

private:
    Tag tag() { return static_cast<Tag>(in_.number<std::uint8_t>()); }
    std::string_view text() { return in_.take(in_.number<std::uint16_t>()); }
    std::string_view array(std::uint64_t item_bytes) {
        return in_.take(in_.number<std::uint32_t>() * item_bytes);
    }

    /// Skips each tag of a compound that `use(tag, name)` does not take.
    template <class Use>
    void compound(int depth, Use use) {
        for (Tag next = tag(); next != Tag::end; next = tag()) {
            if (!use(next, text())) skip(next, depth + 1);
        }
    }

    void skip(Tag which, int depth) {
        if (depth > max_depth)
            in_.fail(fmt::format("its tags nest deeper than the limit of {}", max_depth));
        switch (which) {
            case Tag::int8: in_.take(1); break;
            case Tag::int16: in_.take(2); break;
            case Tag::int32:
            case Tag::float32: in_.take(4); break;
            case Tag::int64:
            case Tag::float64: in_.take(8); break;
            case Tag::bytes: array(1); break;
            case Tag::int32s: array(4); break;
            case Tag::int64s: array(8); break;
            case Tag::text: text(); break;
            case Tag::compound: compound(depth, [](Tag, std::string_view) { return false; }); break;
            case Tag::list: {
                const Tag item = tag();
                for (auto count = in_.number<std::int32_t>(); count > 0; --count)
                    skip(item, depth + 1);
                break;
            }
            default: in_.fail("it is damaged: a tag is of no known kind");
        }
    }

    void read_palette(int depth) {
        compound(depth, [&](Tag which, std::string_view state) {
            if (which != Tag::int32) return false;
            found_.states[in_.number<std::uint32_t>()] = state;
            if (found_.states.size() > max_states)
                in_.fail(fmt::format("it has more than the limit of {} block states", max_states),
                         "split it into parts");
            return true;
        });
    }

    /// Version 3 has the same tags as the others, in compounds within the outermost.
    void read_schematic(int depth) {
        compound(depth, [&](Tag which, std::string_view name) {
            found_.is_mcedit = found_.is_mcedit || (which == Tag::bytes && name == "Blocks");
            if (which == Tag::compound && depth < 2 && (name == "Schematic" || name == "Blocks")) {
                read_schematic(depth + 1);
            } else if (which == Tag::compound && name == "Palette") {
                read_palette(depth + 1);
            } else if (which == Tag::bytes && (name == "Data" || name == "BlockData")) {
                found_.data = array(1);
            } else if ((which == Tag::int16 || which == Tag::int32) &&
                       (name == "Version" || name == "Width" || name == "Height" ||
                        name == "Length")) {
                found_.numbers[name] =
                    which == Tag::int16 ? in_.number<std::uint16_t>() : in_.number<std::int32_t>();
            } else {
                return false;
            }
            return true;
        });
    }

    ByteReader& in_;
    Contents found_;
};

std::uint32_t take_varint(ByteReader& in) {
    std::uint32_t value = 0;
    for (unsigned shift = 0; shift < 35; shift += 7) {
        const auto byte = in.number<std::uint8_t>();
        value |= (byte & 127U) << shift;
        if (byte < 128) return value;
    }
    in.fail("it is damaged: a block's number is too long");
}

/// A block's name, less its states. Snow that is too deep to step onto is a block of it.
std::string_view name_of(std::string_view state, ModelRules rules) {
    constexpr std::string_view snow = "minecraft:snow[layers=";
    const bool is_deep_snow =
        rules == ModelRules::current && state.starts_with(snow) && state.substr(snow.size()) >= "6";
    return is_deep_snow ? "minecraft:snow_block" : state.substr(0, state.find('['));
}

}  // namespace

Model read_schem(std::string_view bytes, const std::string& file, ModelRules rules) {
    ByteReader in(bytes, file, std::endian::big);
    const std::string unpacked = bytes.starts_with("\x1f\x8b") ? in.inflate() : "";
    if (!unpacked.empty()) in = in.over(unpacked);
    Contents found = NbtReader(in).read();
    const std::string again = "save it as a Sponge .schem, as WorldEdit 7 does";
    if (found.is_mcedit) in.fail("this is MCEdit's older format, which Karst does not read", again);
    for (const char* name : {"Width", "Height", "Length"}) {
        if (!found.numbers.contains(name))
            in.fail(fmt::format("this is not a Sponge schematic: it has no {}", name), again);
    }
    // Early programs left the version out.
    if (const std::int32_t version = found.numbers.try_emplace("Version", 1).first->second;
        version < 1 || version > 3)
        in.fail(fmt::format("its version is {}, and Karst reads 1 to 3", version), again);
    const VoxelPos size{found.numbers["Width"], found.numbers["Height"], found.numbers["Length"]};
    check_model_size(in, size);
    if (!found.data || found.states.empty())
        in.fail("it has no blocks, or no palette of them", again);

    Model model{Volume(size)};
    std::map<std::string_view, Volume::Value> by_name;
    std::unordered_map<std::uint32_t, Volume::Value> by_number;
    for (const auto& [number, state] : found.states) {
        const auto [entry, is_new] = by_name.try_emplace(
            name_of(state, rules), static_cast<Volume::Value>(by_name.size() + 1));
        if (is_new) model.palette.push_back({std::string(entry->first)});
        by_number[number] = entry->second;
    }
    ByteReader data = in.over(*found.data);
    const auto count = static_cast<std::size_t>(model.voxels.box().volume());
    if (count > data.left()) in.fail_short();
    std::vector<Volume::Value> values(count);
    auto last = by_number.begin();
    for (Volume::Value& value : values) {
        if (const std::uint32_t number = take_varint(data); number != last->first)
            last = by_number.find(number);
        if (last == by_number.end()) in.fail("it is damaged: a block is not in its palette");
        value = last->second;
    }
    model.voxels.fill([&](VoxelPos p) {
        return values[(static_cast<std::size_t>(p.y) * size.z + p.z) * size.x + p.x];
    });
    return model;
}

}  // namespace karst
