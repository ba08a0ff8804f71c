#include "light/light_field.hpp"

#include <utility>

namespace karst {
namespace {

constexpr int last = chunk_edge - 1;

bool is_dark(const ChunkLight& light, Band band) {
    return band == Band::lamps ? !light.lamps : !light.sky && light.sunlit->lowest == chunk_edge;
}

}  // namespace

void LightField::queue_face(LightCell& cell, int side, Phase phase) {
    for (const Band band : {Band::lamps, Band::sky}) {
        if (is_dark(cell.next[side]->light, band)) continue;
        const int edge = side % 2 * last, axis = side / 2;
        for (int y = axis == 1 ? edge : 0; y <= (axis == 1 ? edge : last); ++y) {
            const std::uint32_t rows = axis == 0   ? cell.light.optics->open_ends[side][y]
                                       : axis == 1 ? ~0U
                                                   : 1U << edge;
            queue(band, phase).add(cell, y, rows & cell.live_rows(band, y));
        }
    }
}

void LightField::queue_both_phases(LightCell& cell, Band band, int y, std::uint32_t rows) {
    queue(band, Phase::lower).add(cell, y, rows);
    queue(band, Phase::raise).add(cell, y, rows);
}

void LightField::add(ChunkPos pos, std::shared_ptr<const Optics> optics,
                     std::shared_ptr<const Sunlit> sunlit) {
    const auto [entry, is_new] = cells_.emplace(pos, std::make_shared<LightCell>());
    KARST_ASSERT(is_new);
    LightCell& cell = *entry->second;
    cell.pos = pos;
    cell.light = {std::move(optics), std::move(sunlit)};
    touched_.push_back(&cell);
    for (int y = 0; y < chunk_edge; ++y) {
        queue(Band::lamps, Phase::raise).add(cell, y, cell.light.optics->emitting.rows()[y]);
        // What lies straight under a sunlit voxel is either sunlit or shades the sky, as glass may.
        if (!is_dark(cell.light, Band::sky) && y >= cell.light.sunlit->lowest - 1)
            queue(Band::sky, Phase::raise).add(cell, y, cell.live_rows(Band::sky, y));
    }
    for (int side = 0; side < 6; ++side) {
        const auto other = cells_.find(pos.beside(side));
        if (other == cells_.end()) continue;
        cell.next[side] = other->second.get();
        other->second->next[side ^ 1] = &cell;
        queue_face(cell, side, Phase::raise);
        queue_face(*other->second, side ^ 1, Phase::raise);
    }
}

void LightField::change_voxels(ChunkPos pos, std::shared_ptr<const Optics> optics,
                               const VoxelBox& changed) {
    LightCell& cell = *cells_.at(pos);
    cell.light.optics = std::move(optics);
    const VoxelBox local = changed.clipped(voxels_of(pos)).moved(-origin_of(pos));
    for (int y = local.min.y; y <= local.max.y; ++y) {
        for (const Band band : {Band::lamps, Band::sky})
            queue_both_phases(cell, band, y, bits_between(local.min.z, local.max.z));
    }
}

void LightField::change_sun(ChunkPos pos, std::shared_ptr<const Sunlit> sunlit) {
    LightCell& cell = *cells_.at(pos);
    const Sunlit& old = *cell.light.sunlit;
    if (old.from == sunlit->from) return;
    std::uint32_t layers = 0;
    for (int column = 0; column < chunk_area; ++column) {
        const auto [low, high] = std::minmax(old.from[column], sunlit->from[column]);
        layers |= bits_between(low, high - 1);
        for (int y = low; y < high; ++y)
            queue_both_phases(cell, Band::sky, y, 1U << (column / chunk_edge));
    }
    for_each_bit(layers, [&](int y) { fix_sky(cell, y); });
    cell.light.sunlit = std::move(sunlit);
}

void LightField::count_bytes(LightCell& cell) {
    bytes_ -= cell.counted_bytes;
    bytes_ += cell.counted_bytes = sizeof cell + cell.light.bytes();
}

void LightField::settle(const std::function<void(const VoxelBox&)>& changed) {
    for (LightQueue& waiting : queues_) {
        for (; !waiting.cells.empty(); waiting.cells.pop_front()) {
            LightCell& cell = *waiting.cells.front();
            relax(cell, waiting, queue(waiting.band, Phase::raise));
            cell.work_for(waiting.band, waiting.phase).queued = false;
            touched_.push_back(&cell);
        }
    }
    for (LightCell* cell : touched_) {
        count_bytes(*cell);
        const auto layers = std::exchange(cell->changed, {});
        if (layers[0] == 0 || !changed) continue;
        VoxelBox box = voxels_of(cell->pos);
        for (int axis = 0; axis < 3; ++axis) {
            box.min[axis] += std::countr_zero(layers[axis]);
            box.max[axis] -= std::countl_zero(layers[axis]);
        }
        changed(box);
    }
    touched_.clear();
}

const ChunkLight* LightField::find(ChunkPos pos) const {
    const auto found = cells_.find(pos);
    return found == cells_.end() ? nullptr : &found->second->light;
}

LightAround LightField::around(ChunkPos pos, LightLease& lease) const {
    LightAround lights;
    std::size_t next = 0;
    ChunkBox{pos, pos}.grown(1).for_each([&](ChunkPos p) {
        const std::shared_ptr<LightCell>& cell = cells_.at(p);
        lease[next] = cell;
        lights[next++] = cell->light;
    });
    return lights;
}

std::vector<ChunkPos> LightField::unleased() const {
    std::vector<ChunkPos> positions;
    for (const auto& [pos, cell] : cells_) {
        if (cell.use_count() == 1) positions.push_back(pos);
    }
    return positions;
}

bool LightField::remove(ChunkPos pos) {
    const auto found = cells_.find(pos);
    if (found == cells_.end() || found->second.use_count() > 1) return false;
    const LightCell& cell = *found->second;
    for (int side = 0; side < 6; ++side) {
        if (cell.next[side] == nullptr) continue;
        queue_face(*cell.next[side], side ^ 1, Phase::lower);
        cell.next[side]->next[side ^ 1] = nullptr;
    }
    bytes_ -= cell.counted_bytes;
    cells_.erase(found);
    settle();
    return true;
}

}  // namespace karst
