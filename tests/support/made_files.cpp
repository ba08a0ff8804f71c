#include "support/made_files.hpp"

#define ZLIB_CONST
#include <zlib.h>

#include "support/process.hpp"

namespace karst {
namespace {

std::string tag(int kind, const std::string& name, const std::string& payload) {
    return big(kind, 1) + big(name.size(), 2) + name + payload + (kind == 10 ? big(0, 1) : "");
}

/// Numbers names in the order that they first come.
std::size_t number_of(std::vector<std::string>& names, const std::string& name) {
    if (std::ranges::count(names, name) == 0) names.push_back(name);
    return std::ranges::find(names, name) - names.begin();
}

}  // namespace

std::string little(std::initializer_list<std::int64_t> values) {
    std::string bytes;
    for (const std::int64_t value : values) {
        for (int i = 0; i < 4; ++i) bytes += static_cast<char>(value >> (8 * i));
    }
    return bytes;
}

std::string big(std::uint64_t value, int bytes) {
    std::string out;
    while (bytes-- > 0) out += static_cast<char>(value >> (8 * bytes));
    return out;
}

std::string deflated(std::string_view bytes, bool as_gzip) {
    std::string out(compressBound(static_cast<uLong>(bytes.size())) + 32, '\0');
    z_stream stream{.next_in = reinterpret_cast<const Bytef*>(bytes.data()),
                    .avail_in = static_cast<uInt>(bytes.size()),
                    .next_out = reinterpret_cast<Bytef*>(out.data()),
                    .avail_out = static_cast<uInt>(out.size())};
    deflateInit2_(&stream, 1, Z_DEFLATED, as_gzip ? 31 : 15, 8, Z_DEFAULT_STRATEGY, ZLIB_VERSION,
                  sizeof stream);
    deflate(&stream, Z_FINISH);
    out.resize(stream.total_out);
    deflateEnd(&stream);
    return out;
}

std::string vox_chunk(const std::string& id, const std::string& content) {
    return id + little({std::ssize(content), 0}) + content;
}

std::string vox_keys(const std::map<std::string, std::string>& entries) {
    std::string bytes = little({std::ssize(entries)});
    for (const auto& [key, value] : entries)
        bytes.append(little({std::ssize(key)}))
            .append(key)
            .append(little({std::ssize(value)}))
            .append(value);
    return bytes;
}

std::string vox_model(VoxelPos size, const std::vector<std::array<int, 4>>& voxels) {
    std::string bytes = little({std::ssize(voxels)});
    for (const auto& [x, y, z, color] : voxels)
        bytes += little({x | y << 8 | z << 16 | std::int64_t{color} << 24});
    return vox_chunk("SIZE", little({size.x, size.y, size.z})) + vox_chunk("XYZI", bytes);
}

std::string vox_transform(int id, int child, const std::map<std::string, std::string>& frame,
                          int layer) {
    return vox_chunk("nTRN", little({id, 0, child, -1, layer, 1}) + vox_keys(frame));
}

std::string vox_group(int id, const std::vector<int>& children) {
    std::string bytes = little({id, 0, std::ssize(children)});
    for (const int child : children) bytes += little({child});
    return vox_chunk("nGRP", bytes);
}

std::string vox_shape(int id, int model) { return vox_chunk("nSHP", little({id, 0, 1, model, 0})); }

std::string vox_file(const std::string& chunks) {
    return "VOX " + little({150}) + "MAIN" + little({0, std::ssize(chunks)}) + chunks;
}

std::string schem_file(int version, VoxelPos size, const std::vector<std::string>& blocks,
                       const std::string& more) {
    std::vector<std::string> names;
    std::string data, palette;
    for (const std::string& block : blocks) {
        const std::size_t number = number_of(names, block);
        data += number < 128 ? big(number, 1) : big(number % 128 + 128, 1) + big(number / 128, 1);
    }
    for (std::size_t i = 0; i < names.size(); ++i) palette += tag(3, names[i], big(i, 4));
    const std::string head = tag(3, "Version", big(version, 4)) + more +
                             tag(10, "Metadata", tag(3, "Width", big(99, 4))) +
                             tag(2, "Width", big(size.x, 2)) + tag(2, "Height", big(size.y, 2)) +
                             tag(2, "Length", big(size.z, 2));
    const std::string body =
        tag(10, "Palette", palette) +
        tag(7, version == 3 ? "Data" : "BlockData", big(data.size(), 4) + data);
    const std::string biomes = tag(
        10, "Biomes", tag(10, "Palette", tag(3, "plains", big(0, 4))) + tag(7, "Data", big(0, 4)));
    return deflated(version == 3
                        ? tag(10, "", tag(10, "Schematic", head + tag(10, "Blocks", body) + biomes))
                        : tag(10, "Schematic", head + body),
                    true);
}

std::string mts_file(int version, VoxelPos size, const std::vector<std::string>& nodes,
                     std::string param2) {
    param2.resize(nodes.size());
    std::vector<std::string> names;
    std::string ids, chances;
    for (const std::string& node : nodes) {
        ids += big(number_of(names, node.substr(node[0] == '?' ? 1 : 0)), 2);
        chances += big(node[0] == '?' ? (version == 4 ? 128 : 0) : 127, 1);
    }
    std::string bytes = "MTSM" + big(version, 2) + big(size.x, 2) + big(size.y, 2) +
                        big(size.z, 2) + std::string(version >= 3 ? size.y : 0, 127) +
                        big(names.size(), 2);
    for (const std::string& name : names) bytes += big(name.size(), 2) + name;
    return bytes + deflated(ids + chances + param2, false);
}

namespace {

std::string nbt_field(int tag, const std::string& name, const std::string& payload) {
    return big(tag, 1) + big(name.size(), 2) + name + payload;
}
std::string nbt_text(const std::string& name, const std::string& text) {
    return nbt_field(8, name, big(text.size(), 2) + text);
}
std::string nbt_bytes(const std::string& name, const std::string& bytes) {
    return nbt_field(7, name, big(bytes.size(), 4) + bytes);
}
std::string nbt_compound(const std::string& name, const std::string& fields) {
    return nbt_field(10, name, fields + '\0');
}

}  // namespace

std::string mcedit_file(VoxelPos size, const std::string& ids, const std::string& data) {
    return nbt_compound("Schematic", nbt_field(2, "Width", big(size.x, 2)) +
                                         nbt_field(2, "Height", big(size.y, 2)) +
                                         nbt_field(2, "Length", big(size.z, 2)) +
                                         nbt_bytes("Blocks", ids) + nbt_bytes("Data", data));
}

std::string litematic_file(int first_words) {
    const auto triple = [](const char* name, VoxelPos p) {
        return nbt_compound(name, nbt_field(3, "x", big(p.x, 4)) + nbt_field(3, "y", big(p.y, 4)) +
                                      nbt_field(3, "z", big(p.z, 4)));
    };
    std::string palette = big(10, 1) + big(5, 4);
    for (const char* name : {"air", "stone", "bricks", "glass"})
        palette += nbt_text("Name", std::string("minecraft:") + name) + '\0';
    palette +=
        nbt_text("Name", "minecraft:birch_slab") +
        nbt_compound("Properties", nbt_text("waterlogged", "false") + nbt_text("type", "top")) +
        '\0';
    // Three bits each: the first is stone, and the 22nd, which is 4, starts in the first word's
    // last bit.
    const auto region = [&](const char* name, VoxelPos at, VoxelPos size, int words) {
        return nbt_compound(
            name, triple("Position", at) + triple("Size", size) +
                      nbt_field(9, "BlockStatePalette", palette) +
                      nbt_field(12, "BlockStates",
                                big(words, 4) + big(1, 8) + (words > 1 ? big(2, 8) : "")));
    };
    return nbt_compound("",
                        nbt_compound("Regions", region("a", {9, 5, 0}, {-22, 1, 1}, first_words) +
                                                    region("b", {9, 7, 0}, {1, 1, 1}, 1)));
}

std::string png_chunk(const std::string& kind, const std::string& data) {
    const std::string both = kind + data;
    return big(data.size(), 4) + both +
           big(crc32_z(0, reinterpret_cast<const Bytef*>(both.data()), both.size()), 4);
}

std::string tiff_file(int width, int depth, int bits, int format, const std::string& samples,
                      TiffTags more) {
    const auto one = [](auto value) { return std::vector{static_cast<std::uint16_t>(value)}; };
    more.insert({{256, one(width)},
                 {257, one(depth)},
                 {258, one(bits)},
                 {259, one(1)},
                 {262, one(1)},
                 {273, one(8)},
                 {278, one(depth)},
                 {279, one(samples.size())},
                 {339, one(format)}});
    std::string data = samples, directory = little({std::ssize(more)}).substr(0, 2);
    for (const auto& [tag, values] : more) {
        std::visit(
            [&, number = tag](const auto& items) {
                const std::size_t size = sizeof items[0],
                                  count = items.size() + (size == 1 ? 1 : 0);
                std::string bytes(reinterpret_cast<const char*>(items.data()), count * size);
                const int type = size == 1 ? 2 : size == 2 ? 3 : 12;
                directory += little({number + (type << 16), static_cast<std::int64_t>(count)});
                directory += bytes.size() <= 4 ? bytes.append(4 - bytes.size(), 0)
                                               : little({8 + std::ssize(data)});
                data += bytes;
            },
            values);
    }
    return little({0x2a4949, 8 + std::ssize(data)}) + data + directory + little({0});
}

std::string png_file(int width, int depth, int color_type, const std::vector<std::string>& rows,
                     const std::string& chunks) {
    std::string data;
    for (const std::string& row : rows) data += big(0, 1) + row;
    return "\x89PNG\r\n\x1a\n" +
           png_chunk("IHDR", big(width, 4) + big(rows.size(), 4) + big(depth, 1) +
                                 big(color_type, 1) + big(0, 3)) +
           chunks + png_chunk("IDAT", deflated(data, false)) + png_chunk("IEND", "");
}

std::string survex_file(const std::string& survey, int version) {
    const TempFolder folder;
    const Outcome outcome = Process({{"cavern", "-v", std::to_string(version), "-o", folder / "",
                                      folder.write("cave.svx", survey)}})
                                .finish();
    EXPECT_EQ(outcome.status, 0) << outcome.out;
    return contents(folder / "cave.3d");
}

}  // namespace karst
