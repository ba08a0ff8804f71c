#include "world/saved_history.hpp"

#include <utility>
#include "store/compression.hpp"
#include "store/cursor.hpp"

namespace karst {
namespace {

using StepCursor = ByteCursor<std::endian::little>;
constexpr const char* step_list_name = "undo";
constexpr std::size_t step_piece_bytes = 1 << 16;

std::string record_of_step(std::uint64_t serial) { return fmt::format("undo/{}", serial); }

std::string encode_step(const History::Step& step, const MaterialTable& materials,
                        const Unfinished& unfinished) {
    struct Encoding {
        std::map<Material, std::size_t> places;
        std::string names, diffs, packed;
        std::size_t diffs_put = 0, bytes_packed = 0;
    };
    Encoding& state = unfinished.state<Encoding>();
    std::string& diffs = state.diffs;
    const auto put_voxel = [&](Voxel voxel) {
        const auto [place, is_new] = state.places.try_emplace(voxel.material, state.places.size());
        if (is_new) put_sized(state.names, materials[voxel.material].name);
        put_number(diffs,
                   place->second | std::size_t{static_cast<std::uint8_t>(voxel.density)} << 16, 3);
    };
    const auto put_runs = [&](const auto& runs, const auto& put_value) {
        put_number(diffs, runs.size(), 4);
        for (const auto& run : runs) {
            put_number(diffs, run.first | std::size_t{run.count} << 16, 4);
            put_value(run.before);
            put_value(run.after);
        }
    };
    for (; state.diffs_put < step.size(); checkpoint()) {
        const ChunkDiff& diff = step[state.diffs_put++];
        for (int axis = 0; axis < 3; ++axis)
            put_number(diffs, static_cast<std::uint32_t>(diff.pos[axis]), 4);
        put_runs(diff.runs, put_voxel);
        put_runs(diff.attribute_runs,
                 [&](VoxelAttribute value) { put_number(diffs, value.bits(), 4); });
    }
    if (state.bytes_packed == 0) {
        std::string names;
        put_sized(names, state.names);
        diffs.insert(0, names);
    }
    for (; state.bytes_packed < diffs.size(); checkpoint()) {
        put_sized(state.packed,
                  compress(std::string_view(diffs).substr(state.bytes_packed, step_piece_bytes)));
        state.bytes_packed += step_piece_bytes;
    }
    return std::move(state.packed);
}

/// Unset unless this world could hold all that it leaves. `budget` is the bytes that it may unpack
/// to.
std::optional<History::Step> decode_step(std::string_view packed, const MaterialTable& materials,
                                         std::size_t& budget) {
    std::string plain;
    for (StepCursor pieces{packed}; !pieces.rest.empty();) {
        plain += decompress(pieces.take(pieces.number(4)));
        if (plain.size() > budget) return std::nullopt;
    }
    budget -= plain.size();
    StepCursor in{plain};
    std::vector<Material> palette;
    for (StepCursor names{in.take(in.number(4))}; !names.rest.empty();) {
        const std::optional<Material> material = materials.find(names.take(names.number(4)));
        if (!material) return std::nullopt;
        palette.push_back(*material);
    }
    const auto take_voxel = [&] {
        const std::size_t place = in.number(2);
        const Voxel voxel{place < palette.size() ? palette[place] : Material::air,
                          static_cast<Density>(in.number(1))};
        in.good = in.good && place < palette.size() &&
                  (materials.is_cube(voxel.material) ||
                   (voxel.density > 0) == materials.is_smooth(voxel.material));
        return voxel;
    };
    const auto take_runs = [&](auto& runs, const auto& take_value) {
        for (std::size_t count = in.number(4); count > 0 && in.good; --count) {
            runs.push_back({static_cast<std::uint16_t>(in.number(2)),
                            static_cast<std::uint16_t>(in.number(2)), take_value(), take_value()});
            in.good = in.good && runs.back().first + runs.back().count <= chunk_volume;
        }
    };
    History::Step step;
    ChunkSet seen;
    while (!in.rest.empty() && in.good) {
        ChunkDiff& diff = step.emplace_back();
        for (int axis = 0; axis < 3; ++axis)
            diff.pos[axis] = static_cast<std::int32_t>(in.number(4));
        take_runs(diff.runs, take_voxel);
        take_runs(diff.attribute_runs, [&] {
            return VoxelAttribute::from_bits(static_cast<std::uint32_t>(in.number(4)));
        });
        if (!chunks_of(world_box).contains(diff.pos) || !seen.insert(diff.pos).second)
            return std::nullopt;
    }
    return in.good ? std::optional(std::move(step)) : std::nullopt;
}

}  // namespace

bool SavedHistory::load(History& history, std::uint64_t terrain) {
    const Records steps = saver_.records("undo/");
    for (const auto& entry : steps) stored_.insert(entry.first);
    const std::string list = saver_.record(step_list_name);
    StepCursor in{list};
    const bool is_same_terrain = in.number(8) == terrain, has_lost_some = in.number(1) != 0;
    const std::size_t done = in.number(4);
    std::deque<History::Entry> entries;
    for (std::size_t budget = 2 * max_bytes; is_same_terrain && !in.rest.empty() && in.good;) {
        const std::uint64_t serial = in.number(8);
        const auto record = steps.find(record_of_step(serial));
        std::optional<History::Step> step =
            record != steps.end() ? decode_step(record->second, materials_, budget) : std::nullopt;
        in.good = in.good && step && entries.size() < max_steps;
        if (step) entries.emplace_back(*std::move(step), 0, serial);
    }
    if (!is_same_terrain || !in.good || done > entries.size()) {
        history.restore({}, 0, steps.empty() ? "" : "the world was not closed in good order");
        // Their numbers will be given out again.
        for (const auto& entry : steps) orphans_.push_back(entry.first);
        stored_.clear();
        return false;
    }
    const bool has_steps = !entries.empty();
    history.restore(std::move(entries), done,
                    has_lost_some
                        ? fmt::format("a saved world keeps only its latest {} edits, up to {} MiB",
                                      max_steps, max_bytes >> 20)
                        : "");
    return has_steps;
}

void SavedHistory::invalidate() {
    if (!std::exchange(is_stale_, true)) saver_.put_record(step_list_name, "");
}

void SavedHistory::store(const History& history, std::uint64_t terrain) {
    if (!std::exchange(is_stale_, false)) return;
    for (const std::string& name : std::exchange(orphans_, {})) saver_.put_lazy_record(name, {});
    const std::deque<History::Entry>& entries = history.entries();
    std::size_t first = history.done(), end = first, bytes = 0;
    const auto fits = [&](std::size_t i) {
        return end - first < max_steps && (bytes += bytes_of(entries[i].step())) <= max_bytes;
    };
    while (first > 0 && fits(first - 1)) --first;
    while (end < entries.size() && fits(end)) ++end;

    std::string list;
    put_number(list, terrain, 8);
    put_number(list, first > 0 || history.has_forgotten() ? 1 : 0, 1);
    put_number(list, history.done() - first, 4);
    std::set<std::string> kept;
    for (std::size_t i = first; i < end; ++i) {
        put_number(list, entries[i].serial, 8);
        const std::string& name = *kept.insert(record_of_step(entries[i].serial)).first;
        if (stored_.erase(name) == 0)
            saver_.put_lazy_record(name, [step = entries[i].share(),
                                          &materials = materials_](const Unfinished& unfinished) {
                return encode_step(*step, materials, unfinished);
            });
    }
    for (const std::string& name : std::exchange(stored_, std::move(kept)))
        saver_.put_lazy_record(name, {});
    saver_.put_record(step_list_name, list);
}

}  // namespace karst
