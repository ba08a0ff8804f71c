#include "exchange/print_model.hpp"

#include <fmt/core.h>

#include "core/color.hpp"
#include "exchange/batches.hpp"
#include "exchange/cells/cell_mesher.hpp"
#include "exchange/cells/resample.hpp"
#include "exchange/simplify.hpp"
#include "world/queries.hpp"

namespace karst {
namespace {

/// In nozzles: the least thickness before simplifying, and how far that may move a surface.
constexpr double least_thickness = 1.25, print_tolerance = 0.1;
/// Millimetres, and then cubic ones: a smaller piece would be a crumb on a stalk.
constexpr double usual_base = 2, least_piece = 8;
constexpr int print_tile = 64;  ///< Cells that are simplified together.

struct PrintScale {
    double cell;         ///< Metres.
    double millimetres;  ///< That a cell will have, at the least.
    int base_layers;
};

/// The finest at which a cell is thick enough to print.
PrintScale scale_for(const World& world, const VoxelBox& box, const ExportOptions& options) {
    constexpr double most_halved = 1 << 21;
    bool has_shapes = false;
    if (box.volume() <= most_halved && !options.is_cast) {
        const std::vector<std::int64_t> counts = count_voxels(world, box);
        for (std::size_t i = 0; i < counts.size(); ++i)
            has_shapes = has_shapes ||
                         (counts[i] > 0 && world.materials().is_boxes(static_cast<Material>(i)));
    }
    const double base = options.fit > 0 ? std::min(usual_base, options.fit / 20) : usual_base;
    for (int halves = has_shapes ? 1 : 2;; halves += halves == 1 ? 1 : 2) {
        const double cell = halves / 2.0;
        const Vec3 cells = cells_in(box, cell);
        const double millimetres = options.fit > 0
                                       ? std::min(options.fit / std::max(cells.x, cells.z),
                                                  (options.fit - 2 * base) / (cells.y + 2))
                                       : cell;
        const double layers = std::ceil(base / millimetres);
        if (millimetres >= least_thickness * options.nozzle_width() &&
            (cells.x + 2) * (cells.y + 2 * layers + 2) * (cells.z + 2) <= CellGrid::max_cells)
            return {cell, millimetres, static_cast<int>(layers)};
    }
}

/// Makes solid the open cells that have rock over them, and opens the others. A passage that is
/// narrower than a cell takes all of it.
void turn_into_cast(const World& world, const VoxelBox& box, int spare_layers, CellGrid& grid) {
    constexpr int roof_search = 256;
    std::unordered_map<ChunkPos, std::array<ColumnTop, chunk_area>, ChunkPosHash> roofs;
    const auto has_roof_above = [&](VoxelPos cell) {
        const VoxelPos p = voxel_at(grid.corner + corner_of({cell.x, 0, cell.z}) * grid.cell);
        const auto [tops, is_new] = roofs.try_emplace({chunk_of(p).x, 0, chunk_of(p).z});
        if (is_new)
            tops->second = find_tops(world, chunk_of(p).x, chunk_of(p).z, box.max.y + 1,
                                     box.max.y + roof_search);
        const Material top = tops->second[index_in_chunk({p.x, 0, p.z})].material;
        return world.materials()[top].stops_light() && top != Material::air;
    };
    VoxelBox{{0, grid.box.max.y, 0}, grid.box.max}.for_each([&](VoxelPos cell) {
        const auto is_rock = [&] {
            return grid.has_fractions ? grid.depths[grid.index_of(cell)] == deep_inside
                                      : grid.is_solid(cell);
        };
        for (bool is_inside = is_rock() || has_roof_above(cell); cell.y >= spare_layers; --cell.y) {
            const bool was_rock = is_rock();
            Density& depth = grid.depths[grid.index_of(cell)];
            const auto inverse = static_cast<Density>(1 - depth);
            depth = was_rock ? inverse : is_inside ? std::max<Density>(inverse, 1) : far_outside;
            is_inside = is_inside || was_rock;
        }
    });
}

class PrintRepairer {
public:
    PrintRepairer(CellGrid& grid, const PrintScale& scale, PrintChanges& changes)
        : grid_(grid), scale_(scale), changes_(changes) {
        // A full palette gives up its last stain.
        grid.palette.resize(std::min<std::size_t>(grid.palette.size(), UINT16_MAX));
        grid.palette.push_back({glm::vec3(0.05F), glm::vec3(0.05F), false, true});
    }

    /// `gap` layers lie between the base and the lowest cell. Returns false if nothing is left on
    /// the base.
    bool run(int gap) {
        changes_.thickened += make_well_composed(grid_);
        if (!drop_crumbs()) return false;
        const VoxelPos foot = add_base(gap);
        join_pieces(foot);
        changes_.thickened += make_well_composed(grid_);
        fill_sealed_caves();
        return true;
    }

private:
    void fill(int index, Density depth = deep_inside) {
        grid_.depths[index] = depth;
        grid_.paints[index] = static_cast<std::uint16_t>(grid_.palette.size() - 1);
    }

    /// Calls `use(rows, cells)` for each part that `flood` has not seen, from the lowest up.
    template <class Use>
    void for_each_piece(CellFlood& flood, Use use) {
        std::vector<std::pair<int, int>> rows;
        for (int index = 0; index < std::ssize(grid_.depths); ++index) {
            if (!flood.is_fresh(index)) continue;
            rows.clear();
            double cells = 0;
            flood.spread(index, [&](int first, int end) {
                rows.emplace_back(first, end);
                cells += end - first;
            });
            use(rows, cells);
        }
    }
    [[nodiscard]] double volume_of(double cells) const {
        return cells * scale_.millimetres * scale_.millimetres * scale_.millimetres;
    }

    /// Returns whether anything is left. The largest piece always is.
    bool drop_crumbs() {
        CellFlood flood(grid_, true);
        std::vector<std::pair<int, int>> largest;
        double most = 0;
        const auto settle = [&](const std::vector<std::pair<int, int>>& rows, bool keeps) {
            changes_.dropped += keeps || rows.empty() ? 0 : 1;
            for (const auto& [first, end] : rows) {
                if (keeps)
                    held_ = held_.joined({grid_.position_of(first), grid_.position_of(end - 1)});
                if (!keeps) std::fill(&grid_.depths[first], &grid_.depths[end], far_outside);
            }
        };
        for_each_piece(flood, [&](std::vector<std::pair<int, int>>& rows, double cells) {
            if (cells > most) {
                std::swap(rows, largest);
                std::swap(cells, most);
            }
            settle(rows, volume_of(cells) >= least_piece);
        });
        settle(largest, true);
        return most > 0;
    }

    /// Returns one of its cells.
    VoxelPos add_base(int gap) {
        const VoxelBox base{held_.min.along(1, -gap - scale_.base_layers),
                            {held_.max.x, held_.min.y - gap - 1, held_.max.z}};
        base.for_each([&](VoxelPos p) { fill(grid_.index_of(p)); });
        return base.min;
    }

    /// Stands each on a pillar, which grows with it. All that lies lower is joined by then.
    void join_pieces(VoxelPos foot) {
        CellFlood flood(grid_, true);
        flood.spread(grid_.index_of(foot));
        for_each_piece(flood, [&](std::vector<std::pair<int, int>>& rows, double cells) {
            std::ranges::sort(rows);
            const std::int32_t lowest = grid_.position_of(rows[0].first).y;
            std::erase_if(rows,
                          [&](const auto& row) { return grid_.position_of(row.first).y > lowest; });
            const auto [first, end] = rows[rows.size() / 2];
            const int width =
                std::max(static_cast<int>(std::clamp(std::cbrt(volume_of(cells)) / 3, 1.0, 6.0) /
                                          scale_.millimetres),
                         1);
            const VoxelPos top = grid_.position_of((first + end - 1) / 2)
                                     .moved(-(width - 1) / 2, -1, -(width - 1) / 2);
            VoxelBox{top, top.moved(width - 1, 0, width - 1)}
                .clipped({{held_.min.x, 0, held_.min.z}, held_.max})
                .for_each([&](VoxelPos p) {
                    for (; !grid_.is_solid(p); --p.y) {
                        fill(grid_.index_of(p));
                        flood.mark(grid_.index_of(p));
                    }
                });
            ++changes_.joined;
        });
    }

    void fill_sealed_caves() {
        CellFlood flood(grid_, false);
        for (int side = 0; side < 6; ++side) {
            VoxelBox wall = grid_.box;
            side % 2 == 0 ? wall.max[side / 2] = 0 : wall.min[side / 2] = wall.max[side / 2];
            wall.for_each([&](VoxelPos p) {
                if (flood.is_fresh(grid_.index_of(p))) flood.spread(grid_.index_of(p));
            });
        }
        for_each_piece(flood, [&](const std::vector<std::pair<int, int>>& rows, double /*cells*/) {
            for (const auto& [first, end] : rows)
                std::fill(&grid_.depths[first], &grid_.depths[end], deep_inside);
            ++changes_.filled;
        });
    }

    CellGrid& grid_;
    PrintScale scale_;
    PrintChanges& changes_;
    VoxelBox held_ = VoxelBox::nothing();  ///< The solid cells that are kept.
};

/// A part for each colour, simplified but for its rim. Positions are in cells.
std::vector<Part> printed_parts(const CellGrid& grid, const CellMesh& mesh,
                                std::optional<Color> plain, float tolerance, bool has_colors) {
    std::map<Stain, Part> by_color;
    for (std::size_t i = 0; i < mesh.quads.size(); ++i) {
        const CellMesh::Quad& quad = mesh.quads[i];
        const CellGrid::Paint& paint = grid.palette[quad.paint];
        const Stain color =
            !has_colors
                ? Stain::none
                : stain_of(quad.paint == 0 && plain
                               ? *plain
                               : to_color(quad.face == Face::pos_y ? paint.top : paint.side));
        Part& part = by_color.try_emplace(color, Part{{.stain = color}}).first->second;
        for (const std::uint32_t index : std::span(mesh.indices).subspan(6 * i, 6)) {
            part.indices.push_back(static_cast<std::uint32_t>(part.corners.size()));
            part.corners.push_back({mesh.positions[index]});
        }
    }
    std::vector<Part> parts;
    for (auto& [color, part] : by_color) {
        part.weld();
        simplify(part, tolerance, {});
        part.weld();
        parts.push_back(std::move(part));
    }
    return parts;
}

}  // namespace

PrintModel make_print_model(const World& world, const ExportOptions& options, bool has_colors,
                            const std::function<void(double)>& report) {
    const VoxelBox box = options.is_cast ? options.box : without_empty_top(world, options.box);
    const PrintScale scale = scale_for(world, box, options);
    const int gap = options.is_cast ? scale.base_layers : 0, spare_layers = scale.base_layers + gap;
    CellGrid grid = resample_voxels(world, box, scale.cell,
                                    options.is_cast       ? Matter::rock
                                    : options.has_liquids ? Matter::solids_and_liquids
                                                          : Matter::solids,
                                    spare_layers, [&](double done) { report(done / 2); });
    if (options.is_cast) turn_into_cast(world, box, spare_layers, grid);
    PrintModel model{.changes = {.detail = scale.cell}};
    if (!options.is_cast) model.changes.thickened = keep_thin_parts(grid, grid.box);
    if (!PrintRepairer(grid, scale, model.changes).run(gap)) return model;

    const double nozzle = options.nozzle_width() / scale.millimetres;  // In cells.
    const CellMeshOptions shifts{.thin_shift =
                                     std::min(static_cast<float>(1 - least_thickness * nozzle) / 2,
                                              CellMeshOptions::max_shift)};
    const auto tolerance = static_cast<float>(
        std::max(std::min(print_tolerance * nozzle, 0.1), options.tolerance / scale.cell));
    const Color rock = world.materials()[world.recipe().material].side.color;
    const std::vector<VoxelBox> tiles = tiles_of(grid.box, print_tile);
    std::vector<std::vector<Part>> results(tiles.size());
    in_rounds(
        world, tiles.size(), [&](double done) { report(0.5 + done / 2); },
        [&](std::size_t i) {
            results[i] = printed_parts(grid, mesh_cells(grid, tiles[i], shifts), rock, tolerance,
                                       has_colors);
        });
    for (std::vector<Part>& parts : results)
        std::ranges::move(parts, std::back_inserter(model.parts));

    if (options.triangles > 0) {
        if (const std::size_t least = simplify_to(model.parts, options.triangles);
            least > options.triangles)
            throw InputError(
                {"--triangles"},
                fmt::format("this print cannot stay one sound body with fewer than {} triangles",
                            least),
                "allow that many");
    }
    for (Part& part : model.parts) {
        for (Corner& corner : part.corners) corner.position *= static_cast<float>(scale.cell);
    }
    return model;
}

}  // namespace karst
