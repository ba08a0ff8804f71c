#include "world/liquids.hpp"

#include <cmath>
#include <tuple>

namespace karst {
namespace {

constexpr std::array<VoxelPos, 4> sideways = {{{-1, 0, 0}, {1, 0, 0}, {0, 0, -1}, {0, 0, 1}}};
constexpr int sea_cost = 8;

/// One move of all the liquid in a chunk.
struct LiquidMove {
    ChunkDiff diff;
    bool waits = false;  ///< A slow liquid has a move to make in a later round.
};

class Rule {
public:
    struct Filling {
        Material material = Material::air;
        Current current;
    };

    explicit Rule(const ChunkStore& chunks)
        : chunks_(chunks),
          materials_(chunks.materials()),
          flood_(chunks.recipe().sea),
          reader_(chunks) {}

    /// Whether liquid may take its place. A plant that shines holds its ground.
    [[nodiscard]] bool gives_way(Material m) const {
        return m == Material::air || (materials_.is_plant(m) && !materials_[m].emits());
    }
    [[nodiscard]] bool flows(Material m) const {
        return materials_.is_liquid(m) && materials_[m].spread > 0;
    }

    /// The most that its neighbours give a voxel. One that holds a liquid takes no other.
    Filling filling_of(VoxelPos p, Material now) {
        Filling best;
        const auto rank = [](Current c) { return std::tuple(c.is_sea, c.strength, -c.fallen); };
        const auto offer = [&](VoxelPos from, Material liquid, Current current) {
            if (current.strength > 0 && current.fallen <= Current::max_fall &&
                (liquid == now || !materials_.is_liquid(now)) &&
                rank(current) > rank(best.current) && !is_as_generated(from, p))
                best = {liquid, current};
        };
        if (const Material above = reader_.at(p.along(1, 1)); flows(above)) {
            const Current current = current_at(p.along(1, 1), above);
            offer(p.along(1, 1), above,
                  {current.is_sea ? current.strength : Current::full, current.is_sea,
                   current.fallen + 1});
        }
        for (const VoxelPos step : sideways) {
            const VoxelPos next = p.moved(step.x, 0, step.z);
            const Material liquid = reader_.at(next);
            if (!flows(liquid)) continue;
            const Current current = current_at(next, liquid);
            const int spread = materials_[liquid].spread;
            if (current.is_sea || is_source(next) || bears(next.along(1, -1)))
                offer(next, liquid,
                      {current.strength -
                           (current.is_sea ? sea_cost : (Current::full + spread) / (spread + 1)),
                       current.is_sea, current.fallen});
        }
        return best;
    }

    Material generated(VoxelPos p) {
        ChunkRef& chunk = untouched_[chunk_of(p)];
        if (!chunk) chunk = chunks_.untouched(chunk_of(p));
        return chunk->at(index_in_chunk(p));
    }

private:
    bool is_source(VoxelPos p) {
        return materials_.is_liquid(reader_.at(p)) && !reader_.attribute(p).flow();
    }
    /// What a recipe makes is at rest, or one edit could set an endless shore running.
    bool is_as_generated(VoxelPos source, VoxelPos open) {
        return is_source(source) && gives_way(generated(open)) &&
               generated(source) == reader_.at(source);
    }
    /// Whether liquid that flows onto it runs on sideways. That never depends on what flows.
    bool bears(VoxelPos p) {
        const Material material = reader_.at(p);
        return materials_.is_liquid(material) ? is_source(p) : !gives_way(material);
    }
    Current current_at(VoxelPos p, Material liquid) {
        if (const std::optional<Current> flow = reader_.attribute(p).flow()) return *flow;
        int sources = 0;
        for (int side = 0; side < 6 && flood_ && liquid == flood_->material && p.y <= flood_->y;
             ++side)
            sources += is_source(p.beside(side)) ? 1 : 0;
        return {Current::full, sources >= 2};
    }

    const ChunkStore& chunks_;
    ChunkMap untouched_;
    const MaterialTable& materials_;
    const std::optional<Flood>& flood_;
    VoxelReader reader_;
};

/// The voxels that flow, and the open ones that have liquid above or beside them.
RowMask candidates_in(const ChunkStore& chunks, ChunkPos pos, const Chunk& chunk,
                      const Rule& rule) {
    const auto liquid_in = [&](int x, int y, int z) {
        return chunks.chunk(pos.moved(x, y, z))->mark([&](Material m) { return rule.flows(m); });
    };
    const RowMask own = liquid_in(0, 0, 0), above = liquid_in(0, 1, 0), west = liquid_in(-1, 0, 0),
                  east = liquid_in(1, 0, 0), north = liquid_in(0, 0, -1),
                  south = liquid_in(0, 0, 1);
    RowMask found = chunk.mark([&](Material m) { return rule.gives_way(m); });
    constexpr int last = chunk_edge - 1;
    for (int row = 0; row < chunk_area; ++row) {
        const int z = row % chunk_edge;
        found[row] &= own[row] << 1 | own[row] >> 1 | west[row] >> last | east[row] << last |
                      (z > 0 ? own[row - 1] : north[row + last]) |
                      (z < last ? own[row + 1] : south[row - last]) |
                      (row + chunk_edge < chunk_area ? own[row + chunk_edge] : above[z]);
    }
    for (const AttributeRuns::Run& run : chunk.attributes().runs()) {
        for (int i = run.first; run.attribute.flow() && i < run.first + run.count; ++i)
            found[i / chunk_edge] |= 1U << (i % chunk_edge);
    }
    return found;
}

/// `round` counts the moves that the chunk has had since it was last at rest.
LiquidMove flow_in(const ChunkStore& chunks, ChunkPos pos, std::uint32_t round) {
    const MaterialTable& materials = chunks.materials();
    const ChunkRef chunk = chunks.chunk(pos);
    LiquidMove flow{{pos}};
    Rule rule(chunks);
    const RowMask candidates = candidates_in(chunks, pos, *chunk, rule);
    const std::int32_t lowest = chunks.recipe().floor ? chunks.recipe().floor->y + 1 : -world_limit;
    for (int row = 0; row < chunk_area; ++row) {
        for_each_bit(candidates[row], [&](int x) {
            const int index = row * chunk_edge + x;
            const VoxelPos p = origin_of(pos).moved(x, row / chunk_edge, row % chunk_edge);
            if (p.y < lowest || !world_box.meets({p, p})) return;
            const Voxel now = chunk->voxel(index, materials);
            const auto [material, current] = rule.filling_of(p, now.material);
            const bool is_home = current.is_sea && rule.generated(p) == material;
            const VoxelAttribute before = chunk->attributes().at(index),
                                 after = material == Material::air || is_home
                                             ? VoxelAttribute()
                                             : VoxelAttribute(current);
            if (before == after && !is_home) return;
            const double delay =
                materials[material == Material::air ? now.material : material].delay;
            const auto rounds =
                std::lround(delay * 1e6 / (Liquids::tick_microseconds * Liquids::ticks_a_round));
            if ((round + 1) % rounds == 0) {
                flow.diff.note(index, now, {material, now.density}, before, after);
            } else {
                flow.waits = true;
            }
        });
    }
    return flow;
}

}  // namespace

Liquids::Liquids(const WorldClock& saved)
    : microseconds_(saved.microseconds), queue_(saved.stirred.begin(), saved.stirred.end()) {
    for (const ActiveLiquid& entry : queue_) queued_.insert(entry.pos);
}

WorldClock Liquids::state() const {
    return {.microseconds = microseconds_, .stirred = {queue_.begin(), queue_.end()}};
}

void Liquids::enqueue(ChunkPos pos, std::uint32_t round) {
    if (queued_.insert(pos).second)
        queue_.push_back({pos, round, microseconds_ / tick_microseconds + ticks_a_round});
}

void Liquids::stir(const VoxelBox& box) {
    // Whether a source is part of a sea depends on its neighbours, and bears on theirs.
    chunks_of(box.grown(2).clipped(world_box)).for_each([&](ChunkPos pos) { enqueue(pos, 0); });
}

bool Liquids::advance(ChunkStore& chunks, double seconds, bool may_load,
                      const std::function<void(ChunkDiff)>& commit) {
    const std::int64_t end = microseconds_ + std::llround(seconds * 1e6);
    for (std::int64_t tick = microseconds_ / tick_microseconds + 1;
         tick * tick_microseconds <= end && !queue_.empty(); ++tick) {
        bool is_resident = true;
        for (std::size_t i = 0;
             !may_load && i < std::min<std::size_t>(queue_.size(), looks_a_tick) &&
             queue_[i].due <= tick;
             ++i)
            is_resident = chunks.prefetch(ChunkBox{queue_[i].pos, queue_[i].pos}.grown(1), true) &&
                          is_resident;
        if (!is_resident) return false;
        microseconds_ = tick * tick_microseconds;
        for (int looks = 0, moves = 0; looks < looks_a_tick && moves < moves_a_tick &&
                                       !queue_.empty() && queue_.front().due <= tick;
             ++looks) {
            const ActiveLiquid next = queue_.front();
            LiquidMove flow = flow_in(chunks, next.pos, next.round);
            queue_.pop_front();
            queued_.erase(next.pos);
            if (flow.waits || !flow.diff.empty()) enqueue(next.pos, next.round + 1);
            if (flow.diff.empty()) continue;
            commit(std::move(flow.diff));
            ++moves;
        }
    }
    microseconds_ = end;
    return true;
}

}  // namespace karst
