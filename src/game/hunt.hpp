#pragma once
#include "core/task_group.hpp"
#include "physics/body.hpp"
#include "world/treasure_map.hpp"

namespace karst {

/// Metres within which the detector, and the `treasure` command, find treasure.
inline constexpr double detector_range = 96;

/// Whether a body, or a tracked hand, touches the treasure in that voxel.
[[nodiscard]] bool touches(const Body& body, VoxelPos treasure);
[[nodiscard]] bool touches(Vec3 hand, VoxelPos treasure);

/// Seconds between the detector's pulses with treasure that far off.
[[nodiscard]] double pulse_seconds(double metres);

/// The unfound treasure round a player who moves, searched for by the workers. For the thread that
/// owns the world, which must outlive this and keep its recipe meanwhile.
class Hunt {
public:
    explicit Hunt(World& world) : world_(world), map_(world), tasks_(world.jobs()) {}

    /// Never waits. Collects what the body or one of `hands` touches. Returns whether the detector
    /// pulses.
    bool advance(double seconds, const Body& body, std::span<const Vec3> hands, bool may_collect);

    /// As of the last advance: nearest first, and those that have gone since the one before.
    [[nodiscard]] const std::vector<Treasure>& near() const { return near_; }
    [[nodiscard]] const std::vector<Treasure>& just_found() const { return just_found_; }
    /// Metres to the nearest, if that is in range.
    [[nodiscard]] std::optional<double> distance() const { return distance_; }
    [[nodiscard]] double since_pulse() const { return since_pulse_; }

private:
    void search(Vec3 centre);

    World& world_;
    TreasureMap map_;
    std::vector<Treasure> near_, just_found_;
    std::optional<Vec3> searched_at_;
    std::future<std::vector<Treasure>> search_;
    std::optional<double> distance_;
    double since_pulse_ = 1e9, since_grab_ = 1e9;
    TaskGroup tasks_;
};

}  // namespace karst
