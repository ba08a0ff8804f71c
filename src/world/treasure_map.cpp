#include "world/treasure_map.hpp"

#include <glm/common.hpp>
#include <utility>

#include "field/columns.hpp"

namespace karst {
namespace {

constexpr int columns_tried = 24;
constexpr std::size_t max_cells_kept = 1 << 16;

class CellSearch {
public:
    CellSearch(const World& world, const TreasureKind& treasure_kind,
               const std::function<void()>& check)
        : world_(world), kind_(treasure_kind), check_(check) {}

    std::optional<VoxelPos> run(VoxelPos cell) {
        Random random = random_at(kind_.seed, cell);
        if (random.real() >= kind_.chance) return std::nullopt;
        const int side = kind_.spacing;
        const VoxelPos low{cell.x * side, cell.y * side, cell.z * side};
        std::vector<VoxelPos> floors;
        for (int i = 0; i < columns_tried; ++i) {
            VoxelPos p = low.moved(random.integer(0, side - 1), 0, 0);
            p.z += random.integer(0, side - 1);
            floors.clear();
            for (bool below = is_full(p.along(1, -1)); p.y < low.y + side; ++p.y) {
                const bool here = is_full(p);
                if (std::exchange(below, here) && !here && suits(p)) floors.push_back(p);
            }
            if (!floors.empty())
                return floors[random.next() % floors.size()].along(1, -kind_.buried);
        }
        return std::nullopt;
    }

private:
    bool is_full(VoxelPos p) {
        ChunkRef& chunk = chunks_[chunk_of(p)];
        if (!chunk) {
            check_();
            chunk = world_.chunks().untouched(chunk_of(p));
        }
        return world_.materials().is_full(chunk->at(index_in_chunk(p)));
    }

    /// A player can stand on it and all round it, and dig down to what it hides.
    bool suits(VoxelPos p) {
        const auto solid = [&](VoxelPos q) { return is_full(q); };
        const auto open = [&](VoxelPos q) { return !is_full(q); };
        const Recipe& recipe = world_.recipe();
        const VoxelPos position = p.along(1, -kind_.buried);
        return world_box.contains(p) && world_box.contains(position) &&
               !(recipe.floor && position.y <= recipe.floor->y) &&
               !VoxelBox{p.moved(-1, 0, -1), p.moved(1, 1, 1)}.any_of(solid) &&
               !VoxelBox{p.moved(-1, -1, -1), p.moved(1, -1, 1)}.any_of(open) &&
               !VoxelBox{position.along(1, -1), p.along(1, -1)}.any_of(open) &&
               holds_at(recipe.tape, kind_.where, p);
    }

    const World& world_;
    const TreasureKind& kind_;
    const std::function<void()>& check_;
    ChunkMap chunks_;
};

}  // namespace

std::vector<Treasure> TreasureMap::within(Vec3 centre, double metres,
                                          const std::function<void()>& check) {
    const std::vector<TreasureKind>& treasure_kinds = world_.recipe().treasure_kinds;
    std::vector<Cell> cells;
    for (std::size_t kind = 0; kind < treasure_kinds.size(); ++kind) {
        // Cells are those of the floor, which lies above what is buried.
        const Vec3 middle = centre + Vec3(0, treasure_kinds[kind].buried, 0);
        const double side = treasure_kinds[kind].spacing;
        VoxelBox{voxel_at((middle - metres) / side), voxel_at((middle + metres) / side)}.for_each(
            [&](VoxelPos cell) {
                const Vec3 low = corner_of(cell) * side;
                if (glm::distance(glm::clamp(middle, low, low + side), middle) <= metres)
                    cells.push_back({static_cast<std::int32_t>(kind), cell.x, cell.z, cell.y});
            });
    }
    std::vector<Treasure> near;
    world_.editor().in_parallel("searching", cells.size(), [&](std::size_t i) {
        const auto [kind, x, z, y] = cells[i];
        std::unique_lock lock(mutex_);
        auto known = searched_.find(cells[i]);
        if (known == searched_.end()) {
            lock.unlock();
            const std::optional<VoxelPos> position =
                CellSearch(world_, treasure_kinds[kind], check).run({x, y, z});
            lock.lock();
            if (searched_.size() == max_cells_kept) searched_.clear();
            known = searched_.emplace(cells[i], position).first;
            checkpoint();
        }
        if (const std::optional<VoxelPos>& position = known->second)
            near.push_back({*position, treasure_kinds[kind].color});
    });
    const auto order = [&](const Treasure& t) {
        return std::tuple(glm::distance(t.centre(), centre), t.voxel.x, t.voxel.y, t.voxel.z,
                          stain_of(t.color));
    };
    std::erase_if(near, [&](const Treasure& t) { return std::get<0>(order(t)) > metres; });
    std::ranges::sort(near, {}, order);
    const auto are_twins = [](const Treasure& a, const Treasure& b) { return a.voxel == b.voxel; };
    near.erase(std::unique(near.begin(), near.end(), are_twins), near.end());
    return near;
}

}  // namespace karst
