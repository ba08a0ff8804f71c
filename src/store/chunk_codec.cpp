#include "store/chunk_codec.hpp"

#include <bit>
#include <numeric>

#include "store/compression.hpp"
#include "store/cursor.hpp"

namespace karst {
namespace {

std::size_t bytes_per_voxel(std::size_t palette_size) {
    return palette_size == 1 ? 0 : palette_size <= 256 ? 1 : 2;
}

void put(std::string& out, std::uint64_t value, std::size_t bytes) {
    for (std::size_t i = 0; i < bytes; ++i) out += static_cast<char>(value >> (8 * i));
}

using Cursor = ByteCursor<std::endian::little>;

std::optional<AttributeRuns> read_stains(Cursor& in, const ChunkVoxels& voxels,
                                         const MaterialTable& materials) {
    const std::size_t runs = in.number(2);
    if (runs == 0) return AttributeRuns();
    ChunkAttributes stains{};
    for (std::size_t run = 0, end = 0; run < runs; ++run) {
        const std::size_t first = in.number(2), count = in.number(2), color = in.number(3);
        if (first < end || first + count > chunk_volume) return std::nullopt;
        for (end = first; end < first + count; ++end) {
            stains[end] = VoxelAttribute::from_bits(static_cast<std::uint32_t>(color), voxels[end],
                                                    materials);
            if (!stains[end].suits(voxels[end], materials)) return std::nullopt;
        }
    }
    return AttributeRuns(stains);
}

}  // namespace

std::string encode_chunk(const Chunk& chunk, const MaterialTable& materials) {
    std::string plain;
    put(plain, chunk.palette().size(), 2);
    for (const Material material : chunk.palette()) {
        put(plain, materials[material].name.size(), 1);
        plain += materials[material].name;
    }
    const std::size_t width = bytes_per_voxel(chunk.palette().size());
    plain.reserve(plain.size() + width * chunk_volume);
    if (width == 1) {
        std::vector<std::uint8_t> entries(chunk.palette().size());
        std::iota(entries.begin(), entries.end(), 0);
        alignas(64) std::array<std::uint8_t, chunk_volume> bytes;
        chunk.translate(entries, bytes);
        plain.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    }
    for (int i = 0; i < chunk_volume && width > 1; ++i) put(plain, chunk.entry(i), width);
    put(plain, chunk.attributes().runs().size(), 2);
    for (const AttributeRuns::Run& run : chunk.attributes().runs()) {
        put(plain, run.first, 2);
        put(plain, run.count, 2);
        put(plain, run.attribute.bits(), 3);
    }
    if (const ChunkDensities* densities = chunk.densities())
        plain.append(reinterpret_cast<const char*>(densities->data()), densities->size());
    return compress(plain);
}

std::optional<Chunk> decode_chunk(std::string_view bytes, const MaterialTable& materials) {
    const std::string plain = decompress(bytes);
    Cursor in{plain};
    std::vector<Material> palette(in.number(2));
    for (Material& material : palette) {
        const auto found = materials.find(in.take(in.number(1)));
        if (!found) return std::nullopt;
        material = *found;
    }
    const std::size_t width = bytes_per_voxel(palette.size());
    ChunkVoxels voxels;
    for (Material& voxel : voxels) {
        const std::size_t entry = in.number(width);
        if (entry >= palette.size()) return std::nullopt;
        voxel = palette[entry];
    }
    std::optional<AttributeRuns> stains = read_stains(in, voxels, materials);
    if (!stains || !in.good) return std::nullopt;
    if (in.rest.empty()) return Chunk(voxels).with_attributes(*std::move(stains));
    if (in.rest.size() != chunk_volume) return std::nullopt;
    ChunkDensities densities;
    for (std::size_t i = 0; i < chunk_volume; ++i) {
        densities[i] = static_cast<Density>(in.rest[i]);
        if (!materials.is_cube(voxels[i]) && (densities[i] > 0) != materials.is_smooth(voxels[i]))
            return std::nullopt;
    }
    return Chunk(Chunk(voxels), densities, materials).with_attributes(*std::move(stains));
}

std::string encode_clock(const WorldClock& clock) {
    std::string bytes;
    put(bytes, std::bit_cast<std::uint64_t>(clock.hour), 8);
    put(bytes, clock.microseconds, 8);
    for (const auto& [pos, round, due] : clock.stirred) {
        for (int axis = 0; axis < 3; ++axis) put(bytes, pos[axis], 4);
        put(bytes, round, 4);
        put(bytes, due, 8);
    }
    return bytes;
}

std::optional<WorldClock> decode_clock(std::string_view bytes) {
    Cursor in{bytes};
    WorldClock clock{std::bit_cast<double>(in.number(8)), static_cast<std::int64_t>(in.number(8))};
    while (!in.rest.empty()) {
        ActiveLiquid& entry = clock.stirred.emplace_back();
        for (int axis = 0; axis < 3; ++axis)
            entry.pos[axis] = static_cast<std::int32_t>(in.number(4));
        entry.round = static_cast<std::uint32_t>(in.number(4));
        entry.due = static_cast<std::int64_t>(in.number(8));
        if (!chunks_of(world_box).contains(entry.pos)) return std::nullopt;
    }
    const bool is_sane =
        in.good && clock.hour >= 0 && clock.hour <= 24 && clock.microseconds >> 62 == 0;
    return is_sane ? std::optional(clock) : std::nullopt;
}

}  // namespace karst
