#include "world/simulation.hpp"
#include <utility>

namespace karst {

Simulation::Simulation(const WorldFile& file, ChunkStore& chunks, WorldEditor& editor, Saver& saver)
    : chunks_(chunks),
      editor_(editor),
      saver_(saver),
      liquids_(file.clock()),
      finds_(file.finds().begin(), file.finds().end()),
      hour_(file.clock().hour),
      saved_time_(hour_, file.clock().microseconds) {}

void Simulation::turn_sky(double seconds) {
    if (const double day = chunks_.recipe().atmosphere.day; day > 0)
        set_hour(hour_ + 24 * seconds / day);
}

bool Simulation::flow(double seconds, bool may_load, const std::function<void(ChunkPos)>& moved) {
    const auto commit = [&](ChunkDiff diff) {
        const ChunkPos pos = diff.pos;
        if (chunks_.is_damaged(pos)) return;
        editor_.commit({std::move(diff)});
        has_flowed_ = true;
        if (moved) moved(pos);
    };
    const bool is_through = liquids_.advance(chunks_, seconds, may_load, [&](ChunkDiff diff) {
        washed_.note(diff, chunks_.materials(), chunks_.revision());
        commit(std::move(diff));
    });
    for (ChunkDiff& diff : washed_.take_regrowth(chunks_)) commit(std::move(diff));
    return is_through;
}

WorldClock Simulation::disturb(std::span<const VoxelBox> boxes) {
    if (runs_liquids_ && chunks_.materials().has_liquid()) {
        for (const VoxelBox& box : boxes) liquids_.stir(box);
    }
    WorldClock clock = liquids_.state();
    clock.hour = hour_;
    return clock;
}

void Simulation::collect(VoxelPos treasure) {
    if (finds_.insert(treasure).second) saver_.put_find(treasure);
}

void Simulation::remember(const SavedPlayer& player, const std::string& key) {
    save_clock();
    saver_.put(key, player);
}

void Simulation::save_clock() {
    WorldClock clock = disturb({});
    const std::pair time(hour_, clock.microseconds);
    if (std::exchange(saved_time_, time) != time) saver_.put({}, std::move(clock));
}

}  // namespace karst
