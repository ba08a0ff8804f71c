#pragma once
#include "world/liquids.hpp"
#include "world/washed_plants.hpp"
#include "world/waypoints.hpp"
#include "world/world_editor.hpp"

namespace karst {

using Finds = std::unordered_set<VoxelPos, GridHash<VoxelPos>>;

/// What changes in a world besides the players' edits, and is saved with it: the time of day,
/// flowing liquids, the waypoints, and the treasure that has been found. For the world's owner.
class Simulation {
public:
    /// The last three must outlive this.
    Simulation(const WorldFile& file, ChunkStore& chunks, WorldEditor& editor, Saver& saver);

    /// From 0 up to 24. The hour changes no chunk.
    [[nodiscard]] double hour() const { return hour_; }
    void set_hour(double hour) { hour_ = std::fmod(hour, 24); }
    void turn_sky(double seconds);

    /// Lets liquids flow, and tells `moved` of each chunk that changes. Without `may_load`, they
    /// stand still until the workers have loaded the terrain round them, and it returns false.
    bool flow(double seconds, bool may_load = true,
              const std::function<void(ChunkPos)>& moved = {});
    [[nodiscard]] bool is_at_rest() const { return liquids_.is_at_rest(); }
    [[nodiscard]] bool has_flowed() const { return has_flowed_; }
    /// For a client's copy, where the server's liquids arrive as chunks.
    void stop_liquids() { runs_liquids_ = false; }
    /// Wakes the liquid in and round those boxes. Returns the clock as that leaves it.
    WorldClock disturb(std::span<const VoxelBox> boxes);

    /// After an undo of a step from that revision of the chunks. See WashedPlants.
    void regrow_since(std::uint64_t time) { washed_.release_since(time); }
    void forget_washed() { washed_ = {}; }

    [[nodiscard]] Waypoints& waypoints() { return waypoints_; }
    /// A client writes the server's word straight into this.
    [[nodiscard]] Finds& finds() { return finds_; }
    [[nodiscard]] const Finds& finds() const { return finds_; }
    void collect(VoxelPos treasure);

    /// Has a player's position saved. The local player's key is empty.
    void remember(const SavedPlayer& player, const std::string& key = "");
    /// Has the clock saved, if it has moved.
    void save_clock();

private:
    ChunkStore& chunks_;
    WorldEditor& editor_;
    Saver& saver_;
    Liquids liquids_;
    WashedPlants washed_;
    Waypoints waypoints_{saver_};
    Finds finds_;
    double hour_;
    std::pair<double, std::int64_t> saved_time_;  ///< The hour and the liquids' microseconds.
    bool runs_liquids_ = true, has_flowed_ = false;
};

}  // namespace karst
