#include "terrain/scatter.hpp"

#include <cmath>

#include "core/random.hpp"
#include "field/columns.hpp"

namespace karst {
namespace {

/// The columns, one at most in each cell of the scatter's grid, that bear shapes near the box.
std::vector<VoxelPos> choose_columns(const Tape& tape, const Scatter& scatter,
                                     const VoxelBox& near) {
    const int spacing = scatter.spacing;
    const auto cell_of = [&](VoxelPos p) {
        return VoxelPos{floor_divide(p.x, spacing), 0, floor_divide(p.z, spacing)};
    };
    std::vector<VoxelPos> columns, chosen;
    std::vector<double> rolls;
    VoxelBox{cell_of(near.min), cell_of(near.max)}.for_each([&](VoxelPos cell) {
        Random random = random_at(scatter.seed, cell);
        const VoxelPos column{cell.x * spacing + random.integer(0, spacing - 1), near.min.y,
                              cell.z * spacing + random.integer(0, spacing - 1)};
        if (!near.contains(column)) return;
        columns.push_back(column);
        rolls.push_back(random.real());
    });
    const std::vector<double> chances = sample_columns(tape, scatter.chance, columns, 0, 1);
    for (std::size_t i = 0; i < columns.size(); ++i) {
        if (rolls[i] < chances[i]) chosen.push_back(columns[i]);
    }
    return chosen;
}

/// A shape round an upright axis through the centres of voxels, which lets it be thinner than one.
struct Spike {
    VoxelPos root;  ///< The first open voxel from the rock that bears it.
    int way;        ///< 1 if it grows up, -1 if down.
    double length, radius;
    bool waisted;  ///< It widens again, to meet the rock at its far end.

    /// At `along` metres from the rock.
    [[nodiscard]] double radius_at(double along) const {
        const double part = std::clamp(along / length, 0.0, 1.0);
        const double wide = waisted ? std::abs(1 - 2 * part) : 1 - part;
        if (waisted) return radius * (0.45 + 0.55 * wide * wide);
        // What drips tapers to a point; what is dripped on stays blunt.
        return radius * (way < 0 ? wide * (0.55 + 0.45 * wide * wide)
                                 : std::sqrt(wide) * (0.75 + 0.25 * wide));
    }
};

void draw(const Spike& spike, std::uint64_t seed, const VoxelBox& chunk,
          ChunkDensities& densities) {
    const int wide = Scatter::reach_of(spike.radius);
    const int far = static_cast<int>(spike.length) + density_reach;
    for (int step = -1; step <= far; ++step) {
        const VoxelPos centre = spike.root.moved(0, spike.way * step, 0);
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

/// Calls `visit(root, way, gap)` for the first open voxel from each ceiling or floor that bears a
/// shape near the box. `gap` counts the open voxels from there up, or is 0 if they go on far.
template <class Visit>
void for_each_root(const Recipe& recipe, const Scatter& scatter, const VoxelBox& box, Visit visit) {
    const VoxelBox near = scatter.roots_near(box);
    const std::vector<VoxelPos> columns = choose_columns(recipe.tape, scatter, near);
    const auto height = static_cast<int>(near.size(1));
    const std::vector<double> ground =
        sample_columns(recipe.tape, recipe.ground, columns, near.min.y, height);
    const std::vector<double> allowed =
        scatter.where ? sample_columns(recipe.tape, *scatter.where, columns, near.min.y, height)
                      : std::vector<double>();
    const int way = scatter.shape == Scatter::Shape::hanging ? -1 : 1;
    for (std::size_t column = 0; column < columns.size(); ++column) {
        const auto is_rock = [&](int i) { return ground[column * height + i] > 0; };
        for (int i = 1; i + 1 < height; ++i) {
            if (is_rock(i) || !is_rock(i - way) ||
                (scatter.where && allowed[column * height + i] <= 0))
                continue;
            int gap = 1;
            while (i + gap < height && !is_rock(i + gap)) ++gap;
            visit(columns[column].moved(0, i, 0), way, i + gap == height ? 0 : gap);
        }
    }
}

}  // namespace

void grow_scatter(const Recipe& recipe, const Scatter& scatter, ChunkPos pos,
                  ChunkDensities& densities) {
    for_each_root(recipe, scatter, voxels_of(pos), [&](VoxelPos root, int way, int gap) {
        // Longer shapes are thicker, and small ones the commonest.
        const double roll = random_at(~scatter.seed, root).real(), size = roll * (0.4 + 0.6 * roll);
        const auto between = [&](Interval range) {
            return range.low + size * (range.high - range.low);
        };
        Spike spike{root, way, between(scatter.length), between(scatter.radius),
                    scatter.shape == Scatter::Shape::column};
        if (spike.waisted) {
            if (gap < scatter.length.low || gap > scatter.length.high) return;
            spike.length = gap;
        }
        draw(spike, scatter.seed, voxels_of(pos), densities);
    });
}

void place_scatter(const Recipe& recipe, const Scatter& scatter, Canvas& canvas) {
    const int height = scatter.prefab->size.y;
    for_each_root(recipe, scatter, canvas.box(), [&](VoxelPos root, int way, int) {
        Placed::turned(*scatter.prefab, random_at(~scatter.seed, root).integer(0, 3), height)
            .centred_on(root.along(1, way > 0 ? 0 : 1 - height))
            .draw(canvas, true);
    });
}

}  // namespace karst
