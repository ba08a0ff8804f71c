#include "terrain/scatter.hpp"

#include <cmath>
#include <utility>

#include "terrain/masks.hpp"
#include "voxel/random.hpp"

namespace karst {
namespace {

/// A shape round an upright axis through the centres of voxels, which lets it be thinner than one.
struct Spike {
    VoxelPos root;  ///< The first open voxel from the rock that bears it.
    int direction;  ///< 1 if it grows up, -1 if down.
    double length, radius;
    bool waisted;  ///< It widens again, to meet the rock at its far end.

    /// At `along` metres from the rock.
    [[nodiscard]] double radius_at(double along) const {
        const double part = std::clamp(along / length, 0.0, 1.0);
        const double wide = waisted ? std::abs(1 - 2 * part) : 1 - part;
        if (waisted) return radius * (0.45 + 0.55 * wide * wide);
        // What drips tapers to a point; what is dripped on stays blunt.
        return radius * (direction < 0 ? wide * (0.55 + 0.45 * wide * wide)
                                       : std::sqrt(wide) * (0.75 + 0.25 * wide));
    }
};

/// Unset for a column that does not fit its gap.
std::optional<Spike> spike_at(const Scatter& scatter, VoxelPos root, int direction, int gap) {
    // Longer shapes are thicker, and small ones the commonest.
    const double roll = random_at(~scatter.seed, root).real(), size = roll * (0.4 + 0.6 * roll);
    const auto between = [&](Interval range) {
        return range.low + size * (range.high - range.low);
    };
    const bool is_column = scatter.shape == Scatter::Shape::column;
    if (is_column && (gap < scatter.length.low || gap > scatter.length.high)) return std::nullopt;
    return Spike{root, direction, is_column ? gap : between(scatter.length),
                 between(scatter.radius), is_column};
}

void draw(const Spike& spike, std::uint64_t seed, const VoxelBox& chunk,
          ChunkDensities& densities) {
    const int wide = Scatter::reach_of(spike.radius);
    const int far = static_cast<int>(spike.length) + density_reach;
    for (int step = -1; step <= far; ++step) {
        const VoxelPos centre = spike.root.moved(0, spike.direction * step, 0);
        const double along = step + 0.5, past_end = along - spike.length - (spike.waisted ? 1 : 0);
        const double radius =
            spike.radius_at(along) *
            random_at(seed, centre).real(2 - Scatter::max_swell, Scatter::max_swell);
        chunk.clipped({centre.moved(-wide, 0, -wide), centre.moved(wide, 0, wide)})
            .for_each([&](VoxelPos p) {
                const double out = std::sqrt((p.x - centre.x) * (p.x - centre.x) +
                                             (p.z - centre.z) * (p.z - centre.z));
                const double depth =
                    past_end > 0 ? std::min(radius - out, -past_end * 0.25) : radius - out;
                Density& density = densities[index_in_chunk(p)];
                density = std::max(density, density_at_depth(depth));
            });
    }
}

}  // namespace

std::vector<Candidate> candidates_in(const Scatter& scatter, const VoxelBox& box) {
    const int spacing = scatter.spacing;
    const auto cell_of = [&](VoxelPos p) {
        return VoxelPos{floor_divide(p.x, spacing), 0, floor_divide(p.z, spacing)};
    };
    const VoxelBox cells{cell_of(box.min), cell_of(box.max)};
    std::vector<Candidate> candidates;
    candidates.reserve(static_cast<std::size_t>(cells.volume()));
    for (std::int32_t z = cells.min.z; z <= cells.max.z; ++z) {
        const std::uint64_t row_seed = derive_seed(scatter.seed, z);
        for (std::int32_t x = cells.min.x; x <= cells.max.x; ++x) {
            // One draw serves all three, since cover asks for one in every column.
            const std::uint64_t bits = Random(row_seed + x).next();
            const auto part = [&](int shift) {
                return static_cast<int>(bits >> shift & 0xffff) * spacing >> 16;
            };
            const VoxelPos column{x * spacing + part(0), box.min.y, z * spacing + part(16)};
            if (column.x >= box.min.x && column.x <= box.max.x && column.z >= box.min.z &&
                column.z <= box.max.z)
                candidates.push_back({column, static_cast<std::uint32_t>(bits >> 32) * 0x1p-32});
        }
    }
    return candidates;
}

Placed prefab_at(const Scatter& scatter, VoxelPos root) {
    // Whatever the height, so that it can be told from afar.
    Random random = random_at(~scatter.seed, {root.x, 0, root.z});
    const Prefab& prefab = *scatter.prefabs[random.next() % scatter.prefabs.size()];
    const int height = prefab.size.y, sink = std::min(scatter.sink, height - 1);
    return Placed::turned(prefab, random.integer(0, 3), height)
        .centred_on(
            root.along(1, scatter.shape == Scatter::Shape::hanging ? 1 - height + sink : -sink));
}

std::vector<Candidate> Scatterer::candidates_near(const Scatter& scatter, ChunkPos pos) {
    constexpr int dense_spacing = 4;
    if (scatter.is_cover()) return {};
    const VoxelBox near = scatter.roots_near(voxels_of(pos)),
                   column{{near.min.x, -world_limit - 256, near.min.z},
                          {near.max.x, world_limit + 256, near.max.z}};
    if (scatter.spacing > dense_spacing) return candidates_in(scatter, near);
    if (scatter.where && bounds_.bounds(*scatter.where, column).high <= 0) return {};
    // So many would make every other scatter's formulas dear, if they shared its columns.
    std::vector<Candidate> all = candidates_in(scatter, near), chosen;
    std::vector<VoxelPos> places;
    for (const Candidate& candidate : all) places.push_back(candidate.column);
    columns_.set(places);
    const std::vector<double> chances = columns_.at(scatter.chance, 0);
    for (std::size_t i = 0; i < all.size(); ++i) {
        if (all[i].is_chosen(chances[i])) chosen.push_back(all[i]);
    }
    return chosen;
}

void Scatterer::move_to(ChunkPos pos) {
    pos.y = 0;
    if (std::exchange(tile_, pos) == pos) return;
    sites_ = sites_near(
        recipe_, voxels_of(pos).grown(Scatter::reach_of(Prefab::max_side / 2.0) + clearing_reach));
    std::vector<std::vector<Candidate>> candidates;
    positions_.clear();
    for (const Scatter& scatter : scatters_) {
        candidates.push_back(candidates_near(scatter, pos));
        for (const Candidate& candidate : candidates.back()) positions_.push_back(candidate.column);
    }
    columns_.set(positions_);
    positions_.clear();
    starts_ = {0};
    std::vector<std::size_t> chosen;
    for (std::size_t i = 0, column = 0; i < candidates.size(); ++i) {
        const std::vector<double> chances =
            candidates[i].empty() ? std::vector<double>() : columns_.at(scatters_[i].chance, 0);
        for (const Candidate& candidate : candidates[i]) {
            if (candidate.is_chosen(chances[column])) {
                positions_.push_back(candidate.column);
                chosen.push_back(column);
            }
            ++column;
        }
        starts_.push_back(positions_.size());
    }
    columns_.keep(chosen);
}

Interval Scatterer::bounds_of_ground(ChunkPos pos, std::int32_t low, std::int32_t high) {
    move_to(pos);
    return positions_.empty() ? Interval{0, 0}
                              : columns_.over(recipe_.ground, std::nullopt, low, high);
}

/// Calls `visit(root, direction, gap)` for the first open voxel from each ceiling or floor that
/// bears a shape near the chunk. For a column, `gap` counts the open voxels from there up, or is 0
/// if they go on far.
template <class Visit>
void Scatterer::for_each_root(std::size_t index, ChunkPos pos, Visit visit) {
    move_to(pos);
    const Scatter& scatter = scatters_[index];
    const VoxelBox near = scatter.roots_near(voxels_of(pos));
    const auto may_bear = [&](std::optional<std::size_t> column) {
        if (scatter.where &&
            columns_.over(*scatter.where, column, near.min.y, near.max.y).high <= 0)
            return false;
        const Interval ground = columns_.over(recipe_.ground, column, near.min.y, near.max.y);
        return ground.low <= 0 && ground.high > 0;
    };
    if (starts_[index] == starts_[index + 1] || !may_bear(std::nullopt)) return;

    const int direction = scatter.shape == Scatter::Shape::hanging ? -1 : 1,
              height = static_cast<int>(near.size(1));
    std::vector<int> allowed;
    for (std::size_t column = starts_[index]; column < starts_[index + 1]; ++column) {
        if (!may_bear(column)) continue;
        const Operand holds = scatter.where
                                  ? columns_.up(*scatter.where, column, near.min.y, height)
                                  : Operand{nullptr, 1};
        allowed.clear();
        for (int i = 1; i + 1 < height; ++i) {
            if (holds[i] > 0) allowed.push_back(i);
        }
        if (allowed.empty()) continue;
        const int first = allowed.front() - 1,
                  end = scatter.shape == Scatter::Shape::column ? height : allowed.back() + 2;
        const Operand ground = columns_.up(recipe_.ground, column, near.min.y + first, end - first);
        const auto is_rock = [&](int i) { return ground[i - first] > 0; };
        for (const int i : allowed) {
            if (is_rock(i) || !is_rock(i - direction)) continue;
            int gap = 1;
            while (i + gap < end && !is_rock(i + gap)) ++gap;
            const VoxelPos root{positions_[column].x, near.min.y + i, positions_[column].z};
            if (!is_cleared(sites_, scatter, root))
                visit(root, direction, i + gap == end ? 0 : gap);
        }
    }
}

bool Scatterer::may_grow(ChunkPos pos) {
    bool found = false;
    for (std::size_t i = 0; i < scatters_.size() && !found; ++i) {
        if (scatters_[i].prefabs.empty())
            for_each_root(i, pos, [&](VoxelPos, int, int) { found = true; });
    }
    return found;
}

void Scatterer::grow(std::size_t index, ChunkPos pos, ChunkDensities& densities) {
    const Scatter& scatter = scatters_[index];
    for_each_root(index, pos, [&](VoxelPos root, int direction, int gap) {
        if (const auto spike = spike_at(scatter, root, direction, gap))
            draw(*spike, scatter.seed, voxels_of(pos), densities);
    });
}

std::vector<ScatterInstance> Scatterer::instances(ChunkPos pos, const ChunkSource& world) {
    std::vector<ScatterInstance> found;
    VoxelReader reader(world);
    for (std::size_t index = 0; index < scatters_.size(); ++index) {
        const Scatter& scatter = scatters_[index];
        for_each_root(index, pos, [&](VoxelPos root, int direction, int gap) {
            const VoxelPos bearer = root.along(1, -direction);
            const std::optional<Spike> spike = spike_at(scatter, root, direction, gap);
            if (chunk_of(root) != pos || !spike || !reader.is_full(bearer) ||
                (!scatter.has_voxels && reader.is_full(root)))
                return;
            const Density inner = reader.voxel(bearer).density, outer = reader.voxel(root).density;
            const double rise = world.materials().is_smooth(reader.at(bearer)) && outer <= 0
                                    ? depth_of(inner) / (depth_of(inner) - depth_of(outer))
                                    : 0.5;
            Random random = random_at(scatter.seed, root);
            ScatterInstance& made = found.emplace_back(ScatterInstance{
                corner_of(bearer) + Vec3(0.5, 0.5 + direction * rise, 0.5), scatter.name.c_str(),
                "", static_cast<float>(random.real(0, 360)), static_cast<float>(spike->length),
                static_cast<float>(spike->radius), static_cast<std::uint32_t>(random.next()),
                direction < 0, scatter.has_voxels});
            if (scatter.prefabs.empty()) return;
            const Placed placed = prefab_at(scatter, root);
            made.prefab = placed.prefab->name.c_str();
            made.yaw = 90 * static_cast<float>(placed.turns);
            made.length = static_cast<float>(placed.prefab->size.y);
            made.radius =
                static_cast<float>(std::max(placed.prefab->size.x, placed.prefab->size.z)) / 2;
        });
    }
    return found;
}

void Scatterer::place(std::size_t index, ChunkPos pos, Canvas& canvas) {
    for_each_root(index, pos, [&](VoxelPos root, int, int) {
        prefab_at(scatters_[index], root).draw(canvas, true);
    });
}

void Scatterer::cover(std::size_t index, ChunkPos pos, const RowMask& roots, Evaluator& evaluator,
                      Canvas& canvas) {
    const Scatter& scatter = scatters_[index];
    const Operand chances = evaluator.flat_values(scatter.chance);
    if (chances.values == nullptr && chances.constant <= 0) return;
    if (const VoxelBox box = voxels_of(pos);
        scatter.where && evaluator.tile_bounds(*scatter.where, box.min.y, box.max.y).high <= 0)
        return;
    RowSet columns{};
    for (const Candidate& candidate : candidates_in(scatter, voxels_of(pos))) {
        const int position = index_in_chunk(candidate.column);
        columns[position / chunk_edge] |= (candidate.is_chosen(chances[position]) ? 1U : 0U)
                                          << (position % chunk_edge);
    }
    RowMask chosen;
    for (std::size_t row = 0; row < chunk_area; ++row)
        chosen[row] = roots[row] & columns[row % chunk_edge];
    if (scatter.where && !keep_where(evaluator, *scatter.where, origin_of(pos).y, chosen)) return;
    for (int row = 0; row < chunk_area; ++row) {
        for_each_bit(chosen[row], [&](int x) {
            const VoxelPos p = origin_of(pos).moved(x, row / chunk_edge, row % chunk_edge);
            const auto material = (scatter.prefabs.size() == 1 ? scatter.prefabs[0].get()
                                                               : prefab_at(scatter, p).prefab)
                                      ->voxels[0];
            if (material && canvas.box().meets({p, p}) && !canvas.is_full(p))
                canvas.put(p, *material);
        });
    }
}

}  // namespace karst
