#include "game/spawn.hpp"

#include "game/allowed_columns.hpp"
#include "game/lookouts.hpp"
#include "physics/collision.hpp"
#include "physics/raycast.hpp"
#include "world/queries.hpp"

namespace karst {
namespace {

constexpr int search_radius = 6;  ///< Chunks.
constexpr double view_metres = 48;

/// The result of `search(chunk x, chunk z)` for the nearest ring of chunks that has one.
template <class Search>
std::optional<Vec3> search_outwards(Search search) {
    for (int ring = 0; ring <= search_radius; ++ring) {
        for (int z = -ring; z <= ring; ++z) {
            for (int x = -ring; x <= ring; x += std::abs(z) == ring ? 1 : 2 * ring) {
                if (const auto found = search(x, z)) return found;
            }
        }
    }
    return std::nullopt;
}

/// Finds where the feet come to rest near a voxel, if they do: smooth ground is not quite where its
/// voxels are, and may be too steep. After many refusals it takes any place, as all may be steep.
class Footing {
public:
    /// With `where`, only in the columns where that holds.
    explicit Footing(const World& world, std::optional<NodeId> where = {})
        : allowed(world.recipe().tape, where), world_(world) {}

    std::optional<Vec3> near(VoxelPos position) {
        if (!allowed.holds(position)) return std::nullopt;
        const Vec3 start = corner_of(position) + Vec3(0.5, 0, 0.5);
        Body body{.feet = start};
        lift_clear(world_, body);
        for (int i = 0; i < 30 && !is_grounded(world_, body); ++i)
            sweep(world_, body, {0, -0.05, 0});
        if (!allowed.holds(voxel_at(body.feet))) return std::nullopt;
        const bool rests = is_grounded(world_, body) && glm::distance(body.feet, start) < 1.5;
        return rests || ++refusals > 400 ? std::optional(body.feet) : std::nullopt;
    }

    AllowedColumns allowed;
    int refusals = 0;

private:
    const World& world_;
};

/// The voxels on top of the columns whose neighbours, out to `level_radius`, are within a block of
/// its height. With `dry`, none of them is topped by liquid or leaves.
std::vector<VoxelPos> level_places(const World& world, int chunk_x, int chunk_z, int level_radius,
                                   bool dry) {
    const ChunkBox all = chunks_of(world_box);
    const auto highest = world.chunks().skip_air({chunk_x, all.max.y, chunk_z}, all.min.y);
    if (!highest || highest->y == all.max.y) return {};
    const std::int32_t sky = voxels_of(*highest).max.y;
    const auto tops = find_tops(world, chunk_x, chunk_z, -world_limit, sky);

    const auto height = [&](VoxelPos column) -> std::optional<std::int64_t> {
        const ColumnTop top = tops[index_in_chunk(column)];
        const RenderBucket bucket = world.materials().bucket(top.material);
        return bucket != RenderBucket::none &&
                       !(dry && (bucket == RenderBucket::liquid || bucket == RenderBucket::cutout))
                   ? std::optional(top.y)
                   : std::nullopt;
    };
    std::vector<VoxelPos> found;
    const VoxelBox columns{{level_radius, 0, level_radius},
                           {chunk_edge - 1 - level_radius, 0, chunk_edge - 1 - level_radius}};
    columns.for_each([&](VoxelPos column) {
        const auto y = height(column);
        if (!y) return;
        const VoxelBox round{column.moved(-level_radius, 0, -level_radius),
                             column.moved(level_radius, 0, level_radius)};
        const bool uneven = round.any_of([&](VoxelPos near) {
            const auto other = height(near);
            return !other || std::abs(*other - *y) > 1;
        });
        if (!uneven)
            found.push_back(origin_of({chunk_x, 0, chunk_z})
                                .moved(column.x, static_cast<int>(*y) + 1, column.z));
    });
    return found;
}

/// The height nearest to 0, from `low` to `high`, at which bounds allow a surface near the y axis.
/// Loose bounds could have it halve every stretch of the world, so each look spends one of `tries`.
std::optional<std::int32_t> nearest_surface(Evaluator& evaluator, NodeId ground, std::int32_t low,
                                            std::int32_t high, int& tries) {
    if (--tries < 0) return std::nullopt;
    const Interval range = evaluator.bounds(ground, {{-16, low - 1, -16}, {16, high, 16}});
    if (range.low > 0 || range.high <= 0) return std::nullopt;
    if (low == high) return low;
    const auto middle = static_cast<std::int32_t>((std::int64_t{low} + high) >> 1);
    const auto lower = [&] { return nearest_surface(evaluator, ground, low, middle, tries); };
    const auto upper = [&] { return nearest_surface(evaluator, ground, middle + 1, high, tries); };
    const auto first = high <= 0 ? upper() : lower();
    return first ? first : high <= 0 ? lower() : upper();
}

/// The nearest place to `centre` on a floor with `room` open voxels to each side, and headroom.
std::optional<Vec3> cave_floor(const World& world, Footing& footing, VoxelPos centre, int room,
                               int radius) {
    VoxelReader reader(world);
    std::vector<VoxelPos> positions;
    const auto away = [&](VoxelPos p) { return glm::distance(corner_of(p), corner_of(centre)); };
    VoxelBox{centre, centre}.grown(radius).clipped(world_box).for_each([&](VoxelPos p) {
        if (reader.is_full(p) || !reader.is_full(p.moved(0, -1, 0))) return;
        const VoxelBox headroom{p.moved(-room, 1, -room), p.moved(room, 1 + room, room)};
        const VoxelBox under{p.moved(-room, -2, -room), p.moved(room, -2, room)};
        if (headroom.any_of([&](VoxelPos q) { return reader.is_full(q); })) return;
        if (room == 0 || !under.any_of([&](VoxelPos q) { return !reader.is_full(q); }))
            positions.push_back(p);
    });
    std::ranges::stable_sort(positions, {}, away);
    for (const VoxelPos position : positions) {
        if (const auto feet = footing.near(position)) return feet;
    }
    return std::nullopt;
}

double length_of_view(const World& world, Vec3 eye, double yaw, double pitch = 0) {
    double length = 0;
    for (const double aside : {-12, -4, 4, 12}) {
        const auto hit = raycast(world, eye, YawPitch{yaw + aside, pitch}.forward(), view_metres);
        length += hit ? hit->distance : view_metres;
    }
    return length;
}

/// Of the first few lookouts that have one, finds the place from which the ground falls away the
/// best. After a checkpoint it goes on from where it was.
class LookoutSearch {
public:
    LookoutSearch(const World& world, NodeId where)
        : footing(world, where), world_(world), where_(where) {}

    std::optional<SavedPlayer> run() {
        constexpr std::size_t enough = 5, stride = 13;
        if (!lookouts_) lookouts_ = find_lookouts(world_.recipe(), where_, scoring_);
        for (; next_lookout_ < lookouts_->size(); ++next_lookout_, next_place_ = 0) {
            const auto& [column, yaw] = (*lookouts_)[next_lookout_];
            if (std::ranges::count(tried_, column) > 0) continue;
            if (next_place_ == 0) {
                if (tried_.size() >= enough && longest_ >= 4 * view_metres) break;
                places_ = level_places(world_, column.x, column.z, 1, true);
            }
            for (; next_place_ < places_.size(); next_place_ += stride, checkpoint())
                consider(places_[next_place_], yaw);
            tried_.push_back(column);
        }
        return best_;
    }

    Footing footing;

private:
    void consider(VoxelPos place, double yaw) {
        const Vec3 eye = Body{.feet = corner_of(place) + Vec3(0.5, 0, 0.5)}.eye();
        double length = length_of_view(world_, eye, yaw);
        if (length >= 4 * view_metres)
            length +=
                (length_of_view(world_, eye, yaw, -7) + length_of_view(world_, eye, yaw, -14)) /
                (1 + 0.3 * static_cast<double>(tried_.size()));
        if (const auto feet = length > longest_ ? footing.near(place) : std::nullopt)
            std::tie(best_, longest_) = std::pair(SavedPlayer{*feet, {yaw, 0}}, length);
    }

    const World& world_;
    NodeId where_;
    Unfinished scoring_;
    std::optional<std::vector<Lookout>> lookouts_;
    std::vector<ChunkPos> tried_;
    std::vector<VoxelPos> places_;  ///< Of the next lookout.
    std::size_t next_lookout_ = 0, next_place_ = 0;
    std::optional<SavedPlayer> best_;
    double longest_ = 0;
};

double yaw_of_longest_view(const World& world, Vec3 eye) {
    double best = 0, longest = 0;
    for (int yaw = 0; yaw < 360; yaw += 10) {
        const double length = length_of_view(world, eye, yaw);
        if (length > longest) std::tie(best, longest) = std::pair(yaw, length);
    }
    return best;
}

/// The lookouts lie far apart, and so miss a condition that holds in few places.
std::optional<SavedPlayer> start_where(const World& world, NodeId where,
                                       const Unfinished& unfinished) {
    auto& search = unfinished.state<LookoutSearch>(world, where);
    if (const auto best = search.run()) return best;
    Footing footing(world, where);
    footing.refusals = search.footing.refusals;
    const std::vector<VoxelPos> columns = footing.allowed.nearest(64);
    const auto facing_the_view = [&](Vec3 feet) {
        return SavedPlayer{feet, {yaw_of_longest_view(world, Body{.feet = feet}.eye()), 0}};
    };
    for (const auto& [level_radius, dry] : {std::pair{1, true}, {0, true}, {0, false}}) {
        for (const VoxelPos column : columns) {
            std::vector<VoxelPos> positions =
                level_places(world, chunk_of(column).x, chunk_of(column).z, level_radius, dry);
            // Those well inside go first.
            std::ranges::stable_partition(positions, [&](VoxelPos p) {
                return !VoxelBox{p.moved(-1, 0, -1), p.moved(1, 0, 1)}.any_of(
                    [&](VoxelPos near) { return !footing.allowed.holds(near); });
            });
            for (const VoxelPos position : positions) {
                if (const auto feet = footing.near(position)) return facing_the_view(*feet);
            }
        }
    }
    for (const VoxelPos column :
         std::span(columns).first(std::min<std::size_t>(columns.size(), 8))) {
        if (const auto feet = cave_floor(world, footing, column, 0, 40))
            return facing_the_view(*feet);
    }
    return std::nullopt;
}

}  // namespace

SavedPlayer find_spawn(const World& world, const Unfinished& unfinished) {
    Footing footing(world);
    if (const std::optional<Start>& start = world.recipe().start) {
        if (start->flying) return {start->feet, start->look, true};
        for (const int radius : {1, 4, 16}) {
            if (const auto feet = cave_floor(world, footing, voxel_at(start->feet), 0, radius))
                return {*feet, start->look};
        }
        return {start->feet, start->look, true};
    }
    if (const std::optional<NodeId> where = world.recipe().spawn) {
        if (const auto start = start_where(world, *where, unfinished)) return *start;
        world.warnings().add(
            {{world.recipe().source.name},
             "no ground has been found where the spawn's condition holds, so the player starts "
             "elsewhere",
             "let it hold over some ground within 16 km of x = z = 0, or write at = [x, y, z]"});
    }
    for (const std::pair<int, bool>& demand :
         {std::pair{4, true}, {1, true}, {0, true}, {0, false}}) {
        const auto position = search_outwards([&](int x, int z) -> std::optional<Vec3> {
            for (const VoxelPos voxel : level_places(world, x, z, demand.first, demand.second)) {
                if (const auto feet = footing.near(voxel)) return feet;
            }
            return std::nullopt;
        });
        if (position) return {*position};
    }
    for (const Rooms& rooms : world.recipe().rooms) {
        // In the aisle, which is always free, at the middle of whichever wall has the clearest
        // view.
        const VoxelBox room = room_in(rooms, {});
        std::optional<SavedPlayer> best;
        double longest = 0;
        for (int side = 0; side < 4; ++side) {
            const YawPitch look{side * 90.0, 0};
            const Vec3 half = (corner_of(room.max) - corner_of(room.min)) * Vec3(0.5, 0, 0.5);
            const Body body{.feet = corner_of(room.min) + Vec3(0.5, 0, 0.5) + half -
                                    look.forward() * (half - 1.0)};
            const double length = length_of_view(world, body.eye(), look.yaw);
            if (length > longest && !is_embedded(world, body) && is_grounded(world, body))
                std::tie(best, longest) = std::pair(SavedPlayer{body.feet, look}, length);
        }
        if (best) return *best;
    }
    Evaluator evaluator(world.recipe().tape);
    std::vector<std::int32_t> heights = {0};
    for (const auto& [low, high] : {std::pair{64, world_limit}, {-world_limit, -64}}) {
        int tries = 4096;
        if (const auto y = nearest_surface(evaluator, world.recipe().ground, low, high, tries))
            heights.push_back(*y);
    }
    for (const std::int32_t y : heights) {
        for (const auto& [room, radius] : {std::pair{2, 12}, {1, 40}, {0, 40}, {0, 128}}) {
            const auto position = cave_floor(world, footing, {0, y, 0}, room, radius);
            if (!position) continue;
            const Body body{.feet = *position};
            return {body.feet, {yaw_of_longest_view(world, body.eye()), 0}};
        }
    }
    return {{0.5, 0, 0.5}};
}

}  // namespace karst
