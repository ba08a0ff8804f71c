#include "exchange/cells/resample.hpp"

#include "core/color.hpp"
#include "exchange/batches.hpp"
#include "lod/coarse_ground.hpp"
#include "terrain/terrain_sampler.hpp"

namespace karst {
namespace {

constexpr Density half_a_cell = density_steps / 2;

/// Gives each material the paint of its own number, and each stain a later one. Any thread may ask.
class CellPainter {
public:
    CellPainter(const MaterialTable& materials, std::vector<CellGrid::Paint>& palette)
        : materials_(materials), palette_(palette) {
        for (const MaterialInfo& info : materials)
            palette.push_back({mean_color(info.top), mean_color(info.side), info.tinted,
                               info.shape != Shape::smooth});
        palette[0] = {};
    }

    std::uint16_t paint_of(Material material, Stain stain) {
        if (stain == Stain::none) return static_cast<std::uint16_t>(material);
        const std::lock_guard lock(mutex_);
        const bool is_cube = !materials_.is_smooth(material);
        const auto [known, is_new] =
            stained_.try_emplace({stain, is_cube}, static_cast<std::uint16_t>(material));
        if (is_new && palette_.size() <= UINT16_MAX) {
            known->second = static_cast<std::uint16_t>(palette_.size());
            palette_.push_back(
                {to_linear(color_of(stain)), to_linear(color_of(stain)), false, is_cube});
        }
        return known->second;
    }

private:
    const MaterialTable& materials_;
    std::vector<CellGrid::Paint>& palette_;
    std::mutex mutex_;  ///< Guards the palette and the next.
    std::map<std::pair<Stain, bool>, std::uint16_t> stained_;
};

bool fills_its_voxel(const MaterialTable& materials, Material material, Matter matter) {
    if (materials.is_liquid(material)) return matter == Matter::solids_and_liquids;
    if (matter == Matter::rock)
        return materials.is_full(material) && materials[material].stops_light();
    // A door or a pane shuts a house, and a carpet or a torch is nothing.
    return materials.is_full(material) ||
           std::ranges::any_of(materials.colliders(material), [](const ShapeBox& box) {
               return box.high.y - box.low.y >= shape_steps / 2;
           });
}

class VoxelResampler {
public:
    VoxelResampler(const World& world, const VoxelBox& box, Matter matter, int spare_layers,
                   CellGrid& grid)
        : world_(world),
          materials_(world.materials()),
          box_(box),
          spare_layers_(spare_layers),
          grid_(grid),
          painter_(materials_, grid.palette) {
        for (std::size_t i = 0; i < materials_.size(); ++i)
            fills_.push_back(fills_its_voxel(materials_, static_cast<Material>(i), matter) ? 1 : 0);
    }

    /// Each takes cells from the box's lowest corner, which no other thread has.
    void copy(const VoxelBox& cells) {
        for_each_voxel(cells.moved(box_.min), [&](VoxelPos p, const Chunk& chunk) {
            const int index = index_of(p.moved(-box_.min.x, -box_.min.y, -box_.min.z));
            const Voxel voxel = chunk.voxel(index_in_chunk(p), materials_);
            const bool is_solid = fills(voxel.material);
            grid_.depths[index] = !is_solid ? std::min<Density>(voxel.density, 0)
                                  : materials_.is_smooth(voxel.material) ? voxel.density
                                                                         : half_a_cell;
            if (is_solid)
                grid_.paints[index] =
                    painter_.paint_of(voxel.material, chunk.stain(index_in_chunk(p)));
        });
    }

    void average(const VoxelBox& cells) {
        const auto side = static_cast<int>(grid_.cell);
        struct Sum {
            double solid = 0;
            std::int64_t whole = 0;
            std::optional<VoxelPos> top;
        };
        std::vector<Sum> sums(static_cast<std::size_t>(cells.volume()));
        const auto voxels_in = [&](const VoxelBox& some) {
            VoxelBox voxels;
            for (int axis = 0; axis < 3; ++axis) {
                voxels.min[axis] = box_.min[axis] + some.min[axis] * side;
                voxels.max[axis] =
                    std::min(box_.min[axis] + some.max[axis] * side + side - 1, box_.max[axis]);
            }
            return voxels;
        };
        const VoxelBox voxels = voxels_in(cells);
        const auto width = static_cast<int>(cells.size(0)), depth = static_cast<int>(cells.size(2));
        for_each_voxel(voxels, [&](VoxelPos p, const Chunk& chunk) {
            const Voxel voxel = chunk.voxel(index_in_chunk(p), materials_);
            const bool is_solid = fills(voxel.material);
            if (!is_solid && voxel.density <= -half_a_cell) return;
            Sum& sum =
                sums[((p.y - voxels.min.y) / side * depth + (p.z - voxels.min.z) / side) * width +
                     (p.x - voxels.min.x) / side];
            sum.solid += is_solid && !materials_.is_smooth(voxel.material)
                             ? 1
                             : std::min(0.5 + depth_of(voxel.density), is_solid ? 1 : 0.5);
            sum.whole += is_solid ? 1 : 0;
            if (is_solid && (!sum.top || p.y > sum.top->y)) sum.top = p;
        });
        VoxelReader reader(world_);
        auto sum = sums.begin();
        cells.for_each([&](VoxelPos cell) {
            const double volume = voxels_in({cell, cell}).volume();
            // A wall of just half a cell is kept.
            grid_.depths[index_of(cell)] = static_cast<double>(sum->whole) == volume
                                               ? deep_inside
                                               : density_at_depth(sum->solid / volume - 0.499);
            if (sum->top)
                grid_.paints[index_of(cell)] =
                    painter_.paint_of(reader.at(*sum->top), reader.stain(*sum->top));
            ++sum;
        });
    }

    /// Half a voxel holds stairs and slabs exactly.
    void halve(const VoxelBox& cells) {
        VoxelReader reader(world_);
        cells.for_each([&](VoxelPos cell) {
            const VoxelPos p = box_.min.moved(cell.x / 2, cell.y / 2, cell.z / 2);
            const glm::ivec3 half(cell.x % 2, cell.y % 2, cell.z % 2);
            const Material material = reader.at(p);
            const bool is_block =
                materials_.is_boxes(material)
                    ? std::ranges::any_of(
                          materials_.colliders(material),
                          [&](const ShapeBox& box) {
                              const glm::ivec3 low = half * (shape_steps / 2);
                              return glm::all(glm::lessThan(
                                  glm::max(glm::ivec3(box.low), low) + 1,
                                  glm::min(glm::ivec3(box.high), low + shape_steps / 2)));
                          })
                    : fills(material) && !materials_.is_smooth(material);
            double depth = is_block ? 0.5 : materials_.has_smooth() ? 0 : -0.5;
            std::optional<VoxelPos> painted =
                is_block || materials_.is_smooth(material) ? std::optional(p) : std::nullopt;
            for (int i = 0; i < 8 && !is_block && materials_.has_smooth(); ++i) {
                const glm::ivec3 aside(i & 1, i >> 1 & 1, i >> 2), step = aside * (2 * half - 1);
                const Vec3 weight = 0.75 - 0.5 * Vec3(aside);
                const Voxel next = reader.voxel(p.moved(step.x, step.y, step.z));
                const bool is_rock = materials_.is_smooth(next.material);
                depth += 2 * weight.x * weight.y * weight.z *
                         depth_of(is_rock ? next.density : std::min<Density>(next.density, 0));
                if (is_rock && !painted) painted = p.moved(step.x, step.y, step.z);
            }
            grid_.depths[index_of(cell)] = density_at_depth(depth);
            if (depth > 0 && painted)
                grid_.paints[index_of(cell)] =
                    painter_.paint_of(reader.at(*painted), reader.stain(*painted));
        });
    }

private:
    [[nodiscard]] int index_of(VoxelPos cell) const {
        return grid_.index_of(cell.along(1, spare_layers_));
    }
    [[nodiscard]] bool fills(Material material) const {
        return fills_[static_cast<std::size_t>(material)] != 0;
    }

    /// It skips chunks of nothing but air.
    template <class Visit>
    void for_each_voxel(const VoxelBox& voxels, Visit visit) const {
        chunks_of(voxels).for_each([&](ChunkPos pos) {
            const ChunkRef chunk = world_.chunk(pos);
            if (!chunk->is_air() || !chunk->is_plain())
                voxels.clipped(voxels_of(pos)).for_each([&](VoxelPos p) { visit(p, *chunk); });
        });
    }

    const World& world_;
    const MaterialTable& materials_;
    VoxelBox box_;
    int spare_layers_;
    CellGrid& grid_;
    CellPainter painter_;
    std::vector<std::uint8_t> fills_;  ///< By material.
};

/// The generator is fastest up a column, and neighbours share chunks and regions.
void sort_into_columns(std::vector<VoxelBox>& boxes, int strip) {
    std::ranges::sort(boxes, {}, [&](const VoxelBox& box) {
        return std::tuple(floor_divide(box.min.x, strip), box.min.z, box.min.x, box.min.y);
    });
}

}  // namespace

VoxelBox without_empty_top(const World& world, VoxelBox box) {
    constexpr double most_columns = 4096;
    const ChunkBox chunks = chunks_of(box),
                   tops{{chunks.min.x, chunks.max.y, chunks.min.z}, chunks.max};
    if (tops.volume() > most_columns) return box;
    std::int32_t highest = chunks.min.y;
    tops.for_each([&](ChunkPos pos) {
        while (pos.y > highest) {
            const std::optional<ChunkPos> found = world.chunks().skip_air(pos, highest + 1);
            if (!found) break;
            if (!world.chunk(*found)->is_air()) highest = found->y;
            pos.y = found->y - 1;
        }
    });
    box.max.y = std::min(box.max.y, voxels_of({0, highest, 0}).max.y + 1);
    return box;
}

Vec3 cells_in(const VoxelBox& box, double cell) {
    return glm::ceil(Vec3(box.size(0), box.size(1), box.size(2)) / cell);
}

CellGrid resample_voxels(const World& world, const VoxelBox& box, double cell, Matter matter,
                         int spare_layers, const std::function<void(double)>& report) {
    const VoxelPos size = voxel_at(cells_in(box, cell));
    CellGrid grid(size.along(1, spare_layers), corner_of(box.min) - Vec3(0, spare_layers * cell, 0),
                  cell);
    grid.has_fractions = cell > 1;
    VoxelResampler resampler(world, box, matter, spare_layers, grid);
    const int side = std::max(static_cast<int>(chunk_edge / cell), 1);
    std::vector<VoxelBox> blocks = tiles_of({{}, size.moved(-1, -1, -1)}, side);
    sort_into_columns(blocks, 16 * side);
    in_rounds(world, blocks.size(), report, [&](std::size_t i) {
        if (cell < 1) return resampler.halve(blocks[i]);
        if (cell > 1) return resampler.average(blocks[i]);
        resampler.copy(blocks[i]);
    });
    return grid;
}

CellGrid resample_horizon(const World& world, const VoxelBox& box, int level,
                          const std::function<void(double)>& report) {
    const double step = LodNode{level}.step();
    // Samples are numbered from the world's origin, and each is the middle of a cell.
    // The lowest layer lies at or under the box's floor, so that no ground falls between the two.
    VoxelPos first = voxel_at(glm::ceil(corner_of(box.min) / step));
    first.y = static_cast<std::int32_t>(std::floor((box.min.y + 0.5) / step));
    const VoxelBox samples{first, voxel_at(glm::max(glm::floor((corner_of(box.max) + 1.0) / step),
                                                    corner_of(first.along(1, 1))))};
    CellGrid grid(samples.moved(-first).max.moved(1, 1, 1), (corner_of(first) - 0.5) * step, step);
    const auto index_of = [&](VoxelPos sample) {
        return grid.index_of(sample.moved(-first.x, -first.y, -first.z));
    };

    const auto node_of = [](VoxelPos p) {
        return VoxelPos{floor_divide(p.x, LodNode::cells), floor_divide(p.y, LodNode::cells),
                        floor_divide(p.z, LodNode::cells)};
    };
    std::vector<VoxelBox> nodes = tiles_of({node_of(samples.min), node_of(samples.max)}, 1);
    sort_into_columns(nodes, 8);
    Pooled<CoarseGround> grounds(
        [&] { return std::make_unique<CoarseGround>(world.recipe(), level); });
    in_rounds(world, nodes.size(), report, [&](std::size_t i) {
        const VoxelPos node = nodes[i].min, lowest{node.x * LodNode::cells, node.y * LodNode::cells,
                                                   node.z * LodNode::cells};
        ChunkDensities densities;
        grounds.use([&](CoarseGround& ground) {
            return ground.sample({level, {node.x << level, node.y << level, node.z << level}},
                                 densities);
        });
        samples
            .clipped(
                {lowest, lowest.moved(LodNode::cells - 1, LodNode::cells - 1, LodNode::cells - 1)})
            .for_each([&](VoxelPos p) {
                grid.depths[index_of(p)] =
                    densities[index_in_chunk(p.moved(1 - lowest.x, 1 - lowest.y, 1 - lowest.z))];
            });
    });

    VoxelBox{{}, {grid.box.max.x, 0, grid.box.max.z}}.for_each([&](VoxelPos p) {
        Density& lowest = grid.depths[grid.index_of(p)];
        const double at_floor =
            glm::mix(depth_of(lowest), depth_of(grid.depths[grid.index_of(p.along(1, 1))]),
                     (box.min.y + 0.5) / step - first.y);
        if (at_floor <= 0) lowest = std::min<Density>(lowest, 0);
    });

    CellPainter painter(world.materials(), grid.palette);
    for (const ChunkPos pos : world.chunks().edited(chunks_of(box))) {
        const ChunkRef now = world.chunk(pos), before = world.chunks().untouched(pos);
        const Bounds bounds = Bounds::of(voxels_of(pos));
        samples.clipped({voxel_at(bounds.low / step), voxel_at(bounds.high / step)})
            .for_each([&](VoxelPos sample) {
                const VoxelPos p = voxel_at(corner_of(sample) * step);
                const int at = index_in_chunk(p);
                if (chunk_of(p) != pos || now->at(at) == before->at(at)) return;
                const bool is_solid =
                    fills_its_voxel(world.materials(), now->at(at), Matter::solids_and_liquids);
                grid.depths[index_of(sample)] = density_at_depth(is_solid ? 0.5 : -0.5);
                grid.paints[index_of(sample)] =
                    is_solid ? painter.paint_of(now->at(at), now->stain(at)) : 0;
            });
    }
    return grid;
}

}  // namespace karst
