// Follows a drainage's water as a player would, for the tests and the benchmark.
#pragma once
#include <set>
#include <utility>

#include "landform/banks.hpp"
#include "landform/drainage.hpp"
#include "terrain/generator.hpp"

namespace karst {

/// Where a massif's streams begin.
inline std::vector<glm::dvec2> sources_of(const Massif& massif) {
    std::set<std::pair<double, double>> fed;
    for (const Reach& reach : massif.reaches) {
        if (!reach.is_buried) fed.emplace(reach.to.x, reach.to.y);
    }
    std::vector<glm::dvec2> sources;
    for (const Reach& reach : massif.reaches) {
        if (!reach.is_still && !reach.is_buried && !fed.contains({reach.from.x, reach.from.y}))
            sources.push_back(reach.from + glm::normalize(reach.to - reach.from) * 0.2);
    }
    return sources;
}

/// Drifts with the current from each source, half a metre at a time.
class StreamFollower {
public:
    /// `recipe` must outlive this.
    explicit StreamFollower(const Recipe& recipe)
        : drainage_(*recipe.drainage), banks_(drainage_.settings(), 0, 0) {}

    /// In still water, which is the sea, a lake or a sinkhole's pool; or on an earlier one's track.
    int arrived = 0;
    std::vector<glm::dvec2> rose, lost;  ///< Where they did.
    double metres = 0;

    void follow(glm::dvec2 place) {
        const int number = ++started_;
        double before = no_height;
        for (int idle = 0;; metres += 0.5) {
            const auto [level, current] = water_at(place);
            const VoxelPos column = voxel_at({place.x, 0, place.y});
            const auto [track, is_new] = tracks_.try_emplace({column.x, 0, column.z}, number);
            idle = is_new ? 0 : idle + 1;
            if (level == -no_height || idle > 20) return lost.push_back(place);
            if (level > std::exchange(before, level)) return rose.push_back(place);
            if (current == glm::dvec2(0) || level <= drainage_.settings().sea ||
                track->second < number)
                return void(++arrived);
            place += glm::normalize(current) / 2.0;
        }
    }

private:
    [[nodiscard]] Banks::Water water_at(glm::dvec2 place) const {
        const glm::dvec2 steps = place / drainage_.step_of(0),
                         key = glm::floor(steps / (1.0 * LandTile::cells));
        const auto tile = drainage_.tile({static_cast<int>(key.x), static_cast<int>(key.y)});
        return banks_.water(tile->bucket_at(steps - key * (1.0 * LandTile::cells)), place);
    }

    const Drainage& drainage_;
    Banks banks_;
    int started_ = 0;
    std::unordered_map<ChunkPos, int, ChunkPosHash> tracks_;  ///< The earliest through each column.
};

/// The untouched voxels of a recipe, which must outlive this.
class GeneratedVoxels {
public:
    explicit GeneratedVoxels(const Recipe& recipe) : recipe_(recipe), generator_(recipe) {}

    Material at(VoxelPos p) {
        auto found = chunks_.find(chunk_of(p));
        if (found == chunks_.end())
            found = chunks_.emplace(chunk_of(p), generator_.generate(chunk_of(p))).first;
        return found->second.at(index_in_chunk(p));
    }
    bool is_solid(VoxelPos p) { return recipe_.materials.is_solid(at(p)); }
    bool is_water(VoxelPos p) { return recipe_.materials.is_liquid(at(p)); }

    /// Water with open air under it, or beside it where it is no part of a fall into other water.
    bool is_wall(VoxelPos p) {
        const auto is_open = [&](VoxelPos q) { return !is_solid(q) && !is_water(q); };
        const auto drops_into_water = [&](VoxelPos q) {
            if (!is_open(q)) return false;
            while (is_open(q)) --q.y;
            return is_water(q);
        };
        if (!is_water(p)) return false;
        return is_open(p.moved(0, -1, 0)) ||
               (std::ranges::any_of(std::array{p.moved(-1, 0, 0), p.moved(1, 0, 0),
                                               p.moved(0, 0, -1), p.moved(0, 0, 1)},
                                    is_open) &&
                !VoxelBox{p.moved(-3, -3, -3), p.moved(3, 0, 3)}.any_of(drops_into_water));
    }

private:
    const Recipe& recipe_;
    Generator generator_;
    std::unordered_map<ChunkPos, Chunk, ChunkPosHash> chunks_;
};

struct CaveWalk {
    Vec3 sink, spring;
    bool arrives = false;
    VoxelPos farthest;  ///< That it reached.
    std::vector<VoxelPos> walls;
};

/// Walks, drops and swims from a sink to its spring, as one who is two voxels tall and climbs one,
/// never further than a few metres from the conduit's line.
inline CaveWalk walk_cave(GeneratedVoxels& voxels, const Massif& massif, std::size_t sink) {
    std::vector<Vec3> line;
    for (auto i = static_cast<int>(sink); i != LandNode::none; i = massif.conduits[i].next)
        line.push_back(massif.conduits[i].position);
    CaveWalk walk{line.front(), line.back()};
    const auto is_free = [&](VoxelPos p) {
        return !voxels.is_solid(p) && !voxels.is_solid(p.moved(0, 1, 0));
    };
    const auto plan_distance = [](VoxelPos p, Vec3 to) {
        return std::hypot(p.x + 0.5 - to.x, p.z + 0.5 - to.z);
    };
    std::vector<VoxelPos> reached = {voxel_at(line.front())};
    for (std::size_t goal = 1; goal < line.size(); ++goal) {
        const Vec3 from = line[goal - 1], to = line[goal];
        const double length = std::hypot(to.x - from.x, to.z - from.z);
        std::set<std::array<int, 3>> seen;
        std::vector<VoxelPos> open = std::exchange(reached, {});
        while (!open.empty()) {
            const VoxelPos p = open.back();
            open.pop_back();
            if (plan_distance(p, from) + plan_distance(p, to) > length + 12 || p.y > from.y + 5 ||
                !seen.insert({p.x, p.y, p.z}).second || !is_free(p))
                continue;
            for (const VoxelPos q : {p, p.moved(0, -1, 0)}) {
                if (voxels.is_wall(q)) walk.walls.push_back(q);
            }
            if (plan_distance(p, to) < 3 && p.y < to.y + 3 &&
                (p.y > to.y - 3 || goal + 1 == line.size()))
                reached.push_back(p);
            open.push_back(p.moved(0, -1, 0));
            if (!voxels.is_water(p) && is_free(p.moved(0, -1, 0)) &&
                !voxels.is_water(p.moved(0, -1, 0)))
                continue;
            for (const VoxelPos step : {VoxelPos{-1, 0, 0}, {1, 0, 0}, {0, 0, -1}, {0, 0, 1}}) {
                open.push_back(p.moved(step.x, 0, step.z));
                if (is_free(p.moved(0, 1, 0))) open.push_back(p.moved(step.x, 1, step.z));
            }
            if (voxels.is_water(p)) open.push_back(p.moved(0, 1, 0));
        }
        if (reached.empty()) return walk;
        walk.farthest = reached[0];
    }
    walk.arrives = true;
    return walk;
}

}  // namespace karst
