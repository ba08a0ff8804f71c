#include "world/edit_bytes.hpp"

#include <fmt/core.h>
#include <xxhash.h>

#include "recipe/recipe_looks.hpp"
#include "store/chunk_codec.hpp"
#include "store/compression.hpp"
#include "store/cursor.hpp"

namespace karst {
namespace {

using Mask = EditRecorder::Mask;
constexpr std::array<std::string_view, 2> edit_magics = {"KRSTEDT1", "KRSTSNP1"};

auto order_of(ChunkPos pos) { return std::tuple(pos.x, pos.z, pos.y); }

void mark(Mask& mask, const ChunkDiff& diff) {
    const auto mark_runs = [&](const auto& runs) {
        for (const auto& run : runs) {
            for (std::size_t i = run.first; i < run.first + run.count; ++i) mask[i] = true;
        }
    };
    mark_runs(diff.runs);
    mark_runs(diff.attribute_runs);
}

/// `base`, with the voxels of `top` where the mask is set.
Chunk overlaid(const Chunk& base, const Chunk& top, const Mask& mask,
               const MaterialTable& materials) {
    struct Arrays {
        ChunkVoxels voxels;
        ChunkDensities densities;
        ChunkAttributes attributes;
    };
    const auto all = std::make_unique<Arrays>();
    base.unpack(all->voxels);
    base.unpack(all->densities, materials);
    base.attributes().unpack(all->attributes);
    for (int i = 0; i < chunk_volume; ++i) {
        if (!mask[i]) continue;
        all->voxels[i] = top.at(i);
        all->densities[i] = top.density(i, materials);
        all->attributes[i] = top.attributes().at(i);
    }
    return Chunk(Chunk(all->voxels), all->densities, materials)
        .with_attributes(AttributeRuns(all->attributes));
}

std::string encode_edits(const World& world, EditBytes kind, const std::vector<ChunkPos>& positions,
                         const std::function<Mask(ChunkPos)>& mask_of) {
    const MaterialTable& materials = world.materials();
    std::vector<std::string> records(positions.size());
    std::vector<std::atomic<bool>> is_used(materials.size());
    world.editor().in_parallel("packing", positions.size(), [&](std::size_t n) {
        const Mask mask = mask_of(positions[n]);
        if (mask.none()) return;
        const Chunk part =
            overlaid(Chunk(Material::air), *world.chunk(positions[n]), mask, materials);
        for (const Material material : part.palette())
            is_used[static_cast<std::size_t>(material)] = true;
        std::string bits(chunk_volume / 8, '\0');
        for (std::size_t i = 0; i < chunk_volume; ++i)
            bits[i / 8] = static_cast<char>(bits[i / 8] | int{mask[i]} << (i % 8));
        for (int axis = 0; axis < 3; ++axis)
            put_number(records[n], static_cast<std::uint32_t>(positions[n][axis]), 4);
        put_sized(records[n], compress(bits));
        put_sized(records[n], encode_chunk(part, materials));
    });
    std::vector<MaterialText> added = world.added_materials();
    std::erase_if(added, [&](const MaterialText& text) {
        return !is_used[static_cast<std::size_t>(materials.find(text.name).value())];
    });
    std::string body;
    put_number(body, added.size(), 4);
    for (const MaterialText& text : added) {
        put_sized(body, text.name);
        put_sized(body, text.definition);
    }
    for (const std::string& record : records) body += record;
    return seal_edit_bytes(world, kind, body);
}

[[noreturn]] void refuse_edits(
    const std::string& cause,
    std::string remedy = "pass the bytes whole, just as Karst gave them") {
    throw InputError({}, "these bytes cannot be applied: " + cause, std::move(remedy));
}

struct EditRecord {
    ChunkPos pos;
    std::string_view mask, chunk;
};

/// Checks the header and the checksum, and splits up what lies between them.
std::vector<EditRecord> open_edits(const World& world, std::string_view bytes, EditBytes kind,
                                   std::vector<MaterialText>& added) {
    const auto which = static_cast<std::size_t>(kind);
    if (bytes.starts_with(edit_magics[1 - which]))
        refuse_edits(kind == EditBytes::changes ? "they are a snapshot"
                                                : "they are edits, and not a snapshot",
                     "pass them to the call for that kind");
    if (!bytes.starts_with(edit_magics[which]) || bytes.size() < 28)
        refuse_edits("they are not edits from this release of Karst");
    ByteCursor<std::endian::little> in{bytes.substr(8, bytes.size() - 16)},
        end{bytes.substr(bytes.size() - 8)};
    if (end.number(8) != XXH3_64bits(bytes.data(), bytes.size() - 8))
        refuse_edits("they are damaged or cut short");
    if (in.number(8) != world.fingerprint())
        refuse_edits("they are from a world with another recipe or seed",
                     "open both copies from the same recipe, files and seed");
    const std::uint64_t count = in.number(4);
    if (count > MaterialTable::limit)
        refuse_edits(
            fmt::format("they add more than the limit of {} materials", MaterialTable::limit));
    while (added.size() < count && in.good)
        added.push_back({std::string(in.take(in.number(4))), std::string(in.take(in.number(4)))});
    std::vector<EditRecord> records;
    while (!in.rest.empty() && in.good) {
        if (records.size() == max_edit_bytes_chunks[which])
            refuse_edits(fmt::format("they have more than the limit of {} chunks", records.size()));
        EditRecord record;
        for (int axis = 0; axis < 3; ++axis)
            record.pos[axis] = static_cast<std::int32_t>(in.number(4));
        record.mask = in.take(in.number(4));
        record.chunk = in.take(in.number(4));
        if (!chunks_of(world_box).contains(record.pos) ||
            (!records.empty() && order_of(records.back().pos) >= order_of(record.pos)))
            refuse_edits("a chunk is outside the world, or out of order");
        records.push_back(record);
    }
    if (!in.good) refuse_edits("a part of them runs past their end");
    return records;
}

}  // namespace

EditRecorder::EditRecorder(World& world) : world_(world) {
    world.editor().record([this](const History::Step& step) {
        for (const ChunkDiff& diff : step) mark(touched_[diff.pos], diff);
    });
}

std::string EditRecorder::take() {
    if (touched_.empty()) return {};
    std::vector<ChunkPos> positions;
    for (const auto& entry : touched_) positions.push_back(entry.first);
    std::ranges::sort(positions, {}, order_of);
    positions.resize(std::min(positions.size(), max_edit_bytes_chunks[0]));
    std::string bytes = encode_edits(world_, EditBytes::changes, positions,
                                     [&](ChunkPos pos) { return touched_.at(pos); });
    for (const ChunkPos pos : positions) touched_.erase(pos);
    return bytes;
}

std::string snapshot_of(const World& world) {
    std::vector<ChunkPos> positions = world.chunks().edited();
    if (positions.size() > max_edit_bytes_chunks[1])
        throw InputError(
            {},
            fmt::format("the world has more edited chunks than a snapshot's limit of {}",
                        max_edit_bytes_chunks[1]),
            "send its saved file instead");
    std::ranges::sort(positions, {}, order_of);
    return encode_edits(world, EditBytes::snapshot, positions, [&](ChunkPos pos) {
        Mask mask;
        mark(mask, ChunkDiff::between(pos, *world.chunks().untouched(pos), *world.chunk(pos),
                                      world.materials()));
        return mask;
    });
}

std::string seal_edit_bytes(const World& world, EditBytes kind, std::string_view body) {
    std::string bytes(edit_magics[static_cast<std::size_t>(kind)]);
    put_number(bytes, world.fingerprint(), 8);
    bytes += body;
    put_number(bytes, XXH3_64bits(bytes.data(), bytes.size()), 8);
    return bytes;
}

std::int64_t apply_edit_bytes(World& world, std::string_view bytes, EditBytes kind) {
    std::vector<MaterialText> added;
    std::vector<EditRecord> records = open_edits(world, bytes, kind, added);
    // The chunks are checked against the materials as they would be, which the world gains only
    // then.
    std::optional<MaterialTable> grown;
    for (MaterialInfo& info : read_additions(added, world.materials()))
        (grown ? *grown : grown.emplace(world.materials())).add(std::move(info));
    const MaterialTable& materials = grown ? *grown : world.materials();
    const std::size_t given = records.size();
    if (kind == EditBytes::snapshot) {
        ChunkSet named;
        for (const EditRecord& record : records) named.insert(record.pos);
        for (const ChunkPos pos : world.chunks().edited()) {
            if (!named.contains(pos)) records.push_back({pos});
        }
    }
    std::vector<ChunkRef> results(records.size());
    std::atomic<std::size_t> unpacked = 0;
    std::atomic<std::int64_t> changed = 0;
    world.editor().in_parallel("unpacking", records.size(), [&](std::size_t n) {
        const ChunkPos pos = records[n].pos;
        const ChunkRef now = world.chunk(pos);
        ChunkRef next = kind == EditBytes::snapshot ? world.chunks().untouched(pos) : now;
        if (n < given) {
            const std::string bits = decompress(records[n].mask);
            const std::optional<Chunk> part = decode_chunk(records[n].chunk, materials);
            if (bits.size() != chunk_volume / 8 || !part)
                refuse_edits("a chunk is not one that this world could hold");
            Mask mask;
            for (std::size_t i = 0; i < chunk_volume; ++i)
                mask[i] = (bits[i / 8] >> (i % 8) & 1) != 0;
            next = std::make_shared<const Chunk>(overlaid(*next, *part, mask, materials));
        }
        const ChunkDiff diff = ChunkDiff::between(pos, *now, *next, materials);
        if (diff.empty()) return;
        if (const auto& floor = world.recipe().floor;
            floor && !diff.runs.empty() && diff.bounds().min.y <= floor->y)
            refuse_edits("they change the world's floor");
        if ((unpacked += next->bytes()) > max_unpacked_edit_bytes)
            refuse_edits("they unpack to more than the limit of 2 GiB",
                         "send the world's saved file instead");
        changed += diff.voxel_count;
        results[n] = std::move(next);
    });
    ChunkMap chunks;
    for (std::size_t n = 0; n < records.size(); ++n) {
        if (results[n]) chunks[records[n].pos] = std::move(results[n]);
    }
    world.adopt_materials(added);
    world.adopt_chunks(chunks, kind == EditBytes::snapshot);
    return changed;
}

}  // namespace karst
