#include "net/chunk_patch.hpp"

#include <utility>

#include "net/wire.hpp"
#include "store/compression.hpp"

namespace karst {
namespace {

/// Runs that are to become alike go as one, whatever they were.
template <class Value, class Put>
void put_runs(Writer& writer, const std::vector<ChangedRun<Value>>& runs, Put put_value) {
    std::size_t end = 0;
    for (auto run = runs.begin(); run != runs.end();) {
        const ChangedRun<Value>& first = *run;
        std::size_t count = 0;
        for (; run != runs.end() && run->first == first.first + count && run->after == first.after;
             ++run)
            count += run->count;
        writer.put(count);
        writer.put(first.first - std::exchange(end, first.first + count));
        put_value(first.after);
    }
    writer.put(0U);
}

template <class Value, class Get>
void get_runs(Reader& reader, std::vector<ChangedRun<Value>>& runs, Get get_value) {
    std::size_t end = 0;
    while (const std::size_t count = reader.number(chunk_volume - end)) {
        const std::size_t first = end + reader.number(chunk_volume - end - count);
        runs.push_back({static_cast<std::uint16_t>(first),
                        static_cast<std::uint16_t>(count),
                        {},
                        get_value()});
        end = first + count;
    }
}

}  // namespace

std::string make_patch(const Chunk& untouched, const Chunk& edited,
                       const MaterialTable& materials) {
    const ChunkDiff diff = ChunkDiff::between({}, untouched, edited, materials);
    if (diff.empty()) return {};
    Writer writer;
    put_runs(writer, diff.runs, [&](Voxel voxel) {
        writer.put(static_cast<std::uint16_t>(voxel.material));
        writer.bytes += static_cast<char>(voxel.density);
    });
    put_runs(writer, diff.attribute_runs,
             [&](VoxelAttribute attribute) { writer.put(attribute.bits()); });
    return compress(writer.bytes);
}

Chunk apply_patch(std::string_view patch, const Chunk& untouched, const MaterialTable& materials) {
    if (patch.empty()) return untouched;
    const std::string plain = decompress(patch);
    if (plain.empty()) throw ProtocolError("a patch cannot be unpacked");
    Reader reader(plain);
    ChunkDiff diff;
    get_runs(reader, diff.runs, [&] {
        const auto material = static_cast<Material>(reader.number(materials.size() - 1));
        const auto density = static_cast<Density>(reader.take<std::array<unsigned char, 1>>()[0]);
        if (!materials.is_cube(material) && (density > 0) != materials.is_smooth(material))
            throw ProtocolError("a density does not suit its material");
        return Voxel{material, density};
    });
    get_runs(reader, diff.attribute_runs,
             [&] { return VoxelAttribute::from_bits(reader.take<std::uint32_t>()); });
    Chunk chunk = diff.applied_to(untouched, materials);
    for (const AttributeRuns::Run& run : chunk.attributes().runs()) {
        for (int i = run.first; i < run.first + run.count; ++i) {
            if (!run.attribute.suits(chunk.at(i), materials))
                throw ProtocolError("a stain does not suit its voxel");
        }
    }
    return chunk;
}

}  // namespace karst
