#include "exchange/light_model.hpp"

#include <numeric>
#include <utility>

#include "core/color.hpp"
#include "exchange/batches.hpp"
#include "exchange/cells/cell_mesher.hpp"
#include "exchange/cells/resample.hpp"
#include "exchange/simplify.hpp"
#include "exchange/vertex_color_baker.hpp"
#include "lod/coarse_ground.hpp"
#include "terrain/terrain_sampler.hpp"

namespace karst {
namespace {

/// Columns of cells that are sampled for each triangle of the budget: many up to a point, and then
/// few. Ground gives two triangles a column, and the next coarser grid has a quarter of the
/// columns.
constexpr double many_columns = 10, enough_columns = 520 * 520, few_columns = 2.2;
constexpr double most_generated_chunks = 1 << 14;
constexpr std::size_t most_source_triangles = 2'000'000;
/// Cells by which a surface may move, for the same loss as a channel's going from black to full.
constexpr float color_weight = 2;
/// The cosine of the sharpest edge that is shaded as if it were round.
constexpr float sharpest_round_edge = 0.45F;

/// Metres a cell, from the voxels if `level` is 0, and else from that level of the horizon.
struct ModelSource {
    double cell;
    int level;
};

std::vector<ModelSource> sources_for(const VoxelBox& box, std::size_t budget) {
    std::vector<ModelSource> sources;
    const bool is_small = chunks_of(box).volume() <= most_generated_chunks;
    for (int cell = 1; cell <= 512 && is_small; cell *= 2) sources.push_back({1.0 * cell, 0});
    for (int level = 1; level <= LodNode::max_level && !is_small; ++level)
        sources.push_back({LodNode{level}.step(), level});
    const auto triangles = static_cast<double>(budget);
    const auto fits = [&](const ModelSource& source) {
        const Vec3 cells = cells_in(box, source.cell);
        return cells.x * cells.z <= std::max(std::min(many_columns * triangles, enough_columns),
                                             few_columns * triangles) &&
               (cells.x + 3) * (cells.y + 3) * (cells.z + 3) <= CellGrid::max_cells;
    };
    sources.erase(sources.begin(), std::find_if(sources.begin(), sources.end() - 1, fits));
    return sources;
}

/// The open cells under the sky, and those a short way in from them, as in the mouth of a cave.
std::vector<bool> visible_cells(const CellGrid& grid, bool has_sky) {
    constexpr double metres_in = 30;
    std::vector<bool> visible(grid.depths.size());
    VoxelBox{{0, grid.box.max.y, 0}, grid.box.max}.for_each([&](VoxelPos p) {
        for (; p.y >= 0 && (!has_sky || !grid.is_solid(p)); --p.y) visible[grid.index_of(p)] = true;
    });
    std::vector<VoxelPos> front, next;
    const auto spread = [&](VoxelPos p) {
        for (int side = 0; side < 6; ++side) {
            const int index = grid.index_of(p.beside(side));
            if (visible[index] || grid.is_solid(index) || !grid.box.contains(p.beside(side)))
                continue;
            visible[index] = true;
            next.push_back(p.beside(side));
        }
    };
    const std::vector<bool> under_sky = visible;
    grid.box.for_each([&](VoxelPos p) {
        if (has_sky && under_sky[grid.index_of(p)]) spread(p);
    });
    for (int steps = 1; steps * grid.cell < metres_in; ++steps) {
        front = std::exchange(next, {});
        std::ranges::for_each(front, spread);
    }
    return visible;
}

/// Linear colours, and then 1; or all 0 for a vertex that lies only on cuts.
std::vector<glm::vec4> vertex_colors(const World& world, const CellGrid& grid, const CellMesh& mesh,
                                     int level) {
    std::vector<glm::vec4> colors(mesh.positions.size()), tinted(mesh.positions.size());
    std::vector<glm::vec3> unpainted(mesh.positions.size());  // Sums of normals.
    for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
        const CellMesh::Quad& quad = mesh.quads[i / 6];
        const CellGrid::Paint& paint = grid.palette[quad.paint];
        const auto at = [&](std::size_t n) { return mesh.positions[mesh.indices[i + n]]; };
        for (std::size_t n = 0; n < 3 && !quad.is_cut; ++n) {
            // A landscape is mostly seen from above.
            const glm::vec4 color =
                quad.face == Face::pos_y ? glm::vec4(paint.top, 1) * 3.F : glm::vec4(paint.side, 1);
            if (quad.paint == 0)
                unpainted[mesh.indices[i + n]] += glm::cross(at(1) - at(0), at(2) - at(0));
            if (quad.paint != 0) (paint.is_tinted ? tinted : colors)[mesh.indices[i + n]] += color;
        }
    }
    std::vector<std::uint32_t> asking;
    for (std::uint32_t v = 0; v < colors.size(); ++v) {
        if (tinted[v].w > 0 || (colors[v].w == 0 && unpainted[v] != glm::vec3(0)))
            asking.push_back(v);
    }
    // Those that lie together share the recipe's regions.
    std::ranges::stable_sort(asking, {}, [&](std::uint32_t v) {
        return std::pair(static_cast<int>(mesh.positions[v].x) / 64,
                         static_cast<int>(mesh.positions[v].z) / 32);
    });
    const Recipe& recipe = world.recipe();
    const Tape tape = level > 0 ? recipe.tape.coarsened(grid.cell) : recipe.tape;
    Pooled<TerrainSampler> samplers(
        [&] { return std::make_unique<TerrainSampler>(recipe, tape, grid.cell); });
    world.jobs().for_each((asking.size() + chunk_area - 1) / chunk_area, [&](std::size_t batch) {
        const auto vertices = std::span(asking).subspan(
            batch * chunk_area,
            std::min<std::size_t>(chunk_area, asking.size() - batch * chunk_area));
        std::vector<Vec3> positions;
        std::vector<double> rises;
        for (const std::uint32_t v : vertices) {
            positions.push_back(grid.corner + Vec3(mesh.positions[v]) * grid.cell);
            rises.push_back(
                rise_under(unpainted[v] != glm::vec3(0) ? glm::normalize(unpainted[v]).y : 1));
        }
        samplers.use([&](TerrainSampler& sampler) {
            sampler.set(positions);
            const std::vector<glm::vec3> tints = sampler.tints();
            const std::vector<GroundSample> looks =
                level > 0 ? sampler.ground(rises) : std::vector<GroundSample>();
            for (std::size_t i = 0; i < vertices.size(); ++i) {
                glm::vec4& color = colors[vertices[i]];
                color += tinted[vertices[i]] * glm::vec4(tints[i], 1);
                if (color.w > 0 || looks.empty()) continue;
                const GroundSample& look = looks[i];
                const glm::vec3 land =
                    glm::mix(glm::mix(look.top, look.side,
                                      static_cast<float>(std::clamp(rises[i] / 3, 0.0, 1.0))),
                             look.canopy, look.cover);
                color = {look.sea_depth > 0
                             ? mean_color(recipe.materials[look.liquid].top) *
                                   static_cast<float>(0.45 + 0.55 * std::exp(-look.sea_depth / 8))
                             : land,
                         1};
            }
            return true;
        });
    });
    for (glm::vec4& color : colors) color /= std::max(color.w, 1.F);
    return colors;
}

/// It may stop short of the budget, since it keeps every body and hole.
std::vector<std::uint32_t> simplified(const CellMesh& mesh, std::span<const glm::vec4> colors,
                                      std::size_t budget) {
    std::vector<glm::vec3> seen;
    for (const glm::vec4 color : colors)
        seen.push_back(color.w == 0 ? glm::vec3(-1) : glm::sqrt(glm::vec3(color)) * color_weight);
    return simplify_to(mesh.positions, seen, mesh.indices, budget);
}

void keep_largest(std::vector<std::uint32_t>& indices, std::span<const glm::vec3> positions,
                  std::size_t budget) {
    std::vector<std::pair<float, std::size_t>> sizes;
    for (std::size_t i = 0; i < indices.size(); i += 3) {
        const auto at = [&](std::size_t n) { return positions[indices[i + n]]; };
        sizes.emplace_back(glm::length(glm::cross(at(1) - at(0), at(2) - at(0))), i);
    }
    std::ranges::sort(sizes, std::greater());
    std::vector<std::uint32_t> kept;
    for (std::size_t i = 0; i < 3 * budget; ++i)
        kept.push_back(indices[sizes[i / 3].second + i % 3]);
    indices = std::move(kept);
}

/// For each vertex, the triangles that have it, as the places of their first indices.
class TriangleFans {
public:
    TriangleFans(std::span<const std::uint32_t> indices, std::size_t vertices)
        : ends_(vertices + 1), firsts_(indices.size()) {
        for (const std::uint32_t v : indices) ++ends_[v + 1];
        std::partial_sum(ends_.begin(), ends_.end(), ends_.begin());
        std::vector<std::uint32_t> next = ends_;
        for (std::uint32_t i = 0; i < indices.size(); ++i) firsts_[next[indices[i]]++] = i - i % 3;
    }
    [[nodiscard]] std::span<const std::uint32_t> operator[](std::uint32_t v) const {
        return std::span(firsts_).subspan(ends_[v], ends_[v + 1] - ends_[v]);
    }

private:
    std::vector<std::uint32_t> ends_, firsts_;
};

/// Gives each corner the mean normal of the triangles round it that it makes no sharp edge with. A
/// triangle on a side of the box is flat, and of `rock`.
Part shaded(std::span<const glm::vec3> positions, std::span<const glm::vec4> colors,
            std::span<const std::uint32_t> indices, glm::vec3 low, glm::vec3 high, glm::vec3 rock) {
    std::vector<glm::vec3> areas;
    std::vector<bool> is_cut;
    for (std::size_t i = 0; i < indices.size(); i += 3) {
        const glm::vec3 a = positions[indices[i]], b = positions[indices[i + 1]],
                        c = positions[indices[i + 2]];
        areas.push_back(glm::cross(b - a, c - a));
        is_cut.push_back(std::ranges::any_of(indices.subspan(i, 3),
                                             [&](std::uint32_t v) { return colors[v].w == 0; }) ||
                         glm::any(glm::equal(glm::max(a, glm::max(b, c)), low)) ||
                         glm::any(glm::equal(glm::min(a, glm::min(b, c)), high)));
    }
    const auto unit = [](glm::vec3 v) {
        return v == glm::vec3(0) ? glm::vec3(0, 1, 0) : glm::normalize(v);
    };
    const TriangleFans fans(indices, positions.size());
    Part part;
    for (std::size_t i = 0; i < indices.size(); ++i) {
        const std::uint32_t v = indices[i];
        const glm::vec3 own = unit(areas[i / 3]);
        glm::vec3 sum(0);
        for (const std::uint32_t first : fans[v]) {
            if (!is_cut[first / 3] && glm::dot(unit(areas[first / 3]), own) >= sharpest_round_edge)
                sum += areas[first / 3];
        }

        part.indices.push_back(static_cast<std::uint32_t>(i));
        part.corners.push_back(
            {positions[v],
             is_cut[i / 3] ? own + 0.F : unit(sum),
             {},
             VertexColorBaker::from(is_cut[i / 3] ? rock : glm::vec3(colors[v]))});
    }
    part.weld();
    return part;
}

}  // namespace

Part make_light_model(const World& world, const ExportOptions& options, VoxelPos origin,
                      const std::function<void(double)>& report) {
    const VoxelBox box = without_empty_top(world, options.box);
    const std::vector<ModelSource> sources = sources_for(box, options.triangles);
    const auto sampling = [&](double done) { report(done / 2); };
    for (const ModelSource* source = sources.data();; ++source) {
        CellGrid grid = source->level > 0
                            ? resample_horizon(world, box, source->level, sampling)
                            : resample_voxels(world, box, source->cell, Matter::solids_and_liquids,
                                              0, sampling);
        keep_thin_parts(grid, {{}, {grid.box.max.x, 0, grid.box.max.z}});
        // The simplifier would keep every vertex where the surface touches itself.
        make_well_composed(grid);
        const std::vector<bool> visible = options.is_surface
                                              ? visible_cells(grid, world.recipe().atmosphere.sky)
                                              : std::vector<bool>();
        CellMesh mesh = mesh_cells(
            grid, grid.box,
            {CellMeshOptions::max_shift, 0, true, options.is_surface ? &visible : nullptr});
        const bool is_last = source == &sources.back();
        if (mesh.indices.size() / 3 > std::max(most_source_triangles, 8 * options.triangles) &&
            !is_last)
            continue;
        grid.depths = std::vector<Density>();
        grid.paints = std::vector<std::uint16_t>();
        report(0.6);
        const std::vector<glm::vec4> colors = vertex_colors(world, grid, mesh, source->level);
        std::vector<std::uint32_t> kept = simplified(mesh, colors, options.triangles);
        // A coarser grid has fewer bodies and holes.
        if (kept.size() > 3 * options.triangles && !is_last) continue;
        if (kept.size() > 3 * options.triangles)
            keep_largest(kept, mesh.positions, options.triangles);
        report(0.9);

        // The outermost cells are stretched or shrunk to the box. Round numbers compress well.
        const Vec3 low = corner_of(box.min) - corner_of(origin),
                   high = corner_of(box.max) + 1.0 - corner_of(origin);
        const double quantum = std::exp2(std::floor(std::log2(grid.cell))) / 32;
        for (glm::vec3& position : mesh.positions) {
            const Vec3 metres = glm::clamp(
                glm::round((grid.corner - corner_of(origin) + Vec3(position) * grid.cell) /
                           quantum) *
                    quantum,
                low, high);
            for (int axis = 0; axis < 3; ++axis)
                position[axis] =
                    static_cast<float>(position[axis] == 0 ? low[axis]
                                       : position[axis] == static_cast<float>(grid.box.size(axis))
                                           ? high[axis]
                                           : metres[axis]) +
                    0.F;
        }
        return shaded(mesh.positions, colors, kept, low, high,
                      mean_color(world.materials()[world.recipe().material].side));
    }
}

std::vector<Part> split_by_color(const Part& model) {
    std::map<Stain, Part> by_color;
    for (std::size_t first = 0; first < model.indices.size(); first += 3) {
        const auto triangle = std::span(model.indices).subspan(first, 3);
        glm::vec3 sum(0);
        for (const std::uint32_t index : triangle)
            sum += glm::vec3(model.corners[index].light[0], model.corners[index].light[1],
                             model.corners[index].light[2]);
        // Sixteen levels of each channel make a few hundred materials.
        const auto color = static_cast<Stain>(
            (static_cast<std::uint32_t>(stain_of(to_color(sum / (3.F * UINT16_MAX)))) &
             0x1f0f0f0U) |
            0x080808U);
        Part& part = by_color.try_emplace(color, Part{{.stain = color}}).first->second;
        for (const std::uint32_t index : triangle) {
            part.indices.push_back(static_cast<std::uint32_t>(part.corners.size()));
            part.corners.push_back(model.corners[index]);
        }
    }
    std::vector<Part> parts;
    for (auto& [color, part] : by_color) parts.push_back(std::move(part));
    return parts;
}

}  // namespace karst
