#include "world/recipe_queries.hpp"

#include "core/text.hpp"

namespace karst {
namespace {

/// Calls `work(Worker&, indices)` for each tile of a grid, with the indices of its columns.
template <class Worker, class Source, class Work>
void for_each_tile(const World& world, std::string_view task, const Source& source,
                   std::size_t width, std::size_t depth, Work work) {
    if (width == 0 || depth == 0) return;
    const std::size_t down = std::min<std::size_t>(depth, chunk_edge), across = chunk_area / down,
                      tiles_across = (width - 1) / across + 1;
    Pooled<Worker> workers([&] { return std::make_unique<Worker>(source); });
    world.editor().in_parallel(
        task, tiles_across * ((depth - 1) / down + 1), [&](std::size_t tile) {
            const std::size_t first_x = tile % tiles_across * across,
                              first_z = tile / tiles_across * down;
            std::vector<std::size_t> indices;
            for (std::size_t z = first_z; z < std::min(first_z + down, depth); ++z) {
                for (std::size_t x = first_x; x < std::min(first_x + across, width); ++x)
                    indices.push_back(z * width + x);
            }
            workers.use([&](Worker& worker) {
                work(worker, indices);
                return true;
            });
        });
}

}  // namespace

void find_surfaces(const World& world, std::size_t width, std::size_t depth,
                   const std::function<glm::dvec2(std::size_t)>& place,
                   const std::function<void(std::size_t, const ColumnSurface&)>& use) {
    for_each_tile<SurfaceFinder>(
        world, "finding the ground", world.recipe(), width, depth,
        [&](SurfaceFinder& finder, const std::vector<std::size_t>& indices) {
            std::vector<glm::dvec2> places;
            for (const std::size_t i : indices) places.push_back(place(i));
            const std::vector<ColumnSurface> found = finder.find(places);
            for (std::size_t n = 0; n < found.size(); ++n) use(indices[n], found[n]);
        });
}

NodeId require_field(const Recipe& recipe, std::string_view name) {
    if (const auto found = recipe.fields.find(name); found != recipe.fields.end())
        return found->second;
    std::vector<std::string_view> names;
    for (const auto& entry : recipe.fields) names.emplace_back(entry.first);
    throw InputError({}, "unknown field " + in_quotes(name),
                     (names.empty() ? "" : suggest(name, names) + ", or ") +
                         "define it under [fields] in the recipe");
}

void sample_field(const World& world, NodeId field, const std::function<Vec3(std::size_t)>& point,
                  std::span<double> values) {
    for_each_tile<Columns>(world, "sampling", world.recipe().tape, values.size(), 1,
                           [&](Columns& columns, const std::vector<std::size_t>& indices) {
                               std::array<std::vector<double>, 3> along;
                               for (const std::size_t i : indices) {
                                   const Vec3 at = point(i);
                                   for (int axis = 0; axis < 3; ++axis)
                                       along[axis].push_back(at[axis]);
                               }
                               columns.set(along[0], along[2]);
                               std::ranges::copy(columns.at(field, along[1]), &values[indices[0]]);
                           });
}

void sample_field_grid(const World& world, NodeId field, Vec3 origin, Vec3 step, glm::ivec3 size,
                       double* values) {
    // A task takes so many layers, so that a tall grid has several, and none is long.
    constexpr int slab = 256;
    const std::size_t width = size.x, area = width * size.z;
    for (int first = 0; first < size.y; first += slab) {
        for_each_tile<Columns>(
            world, "sampling", world.recipe().tape, width, size.z,
            [&](Columns& columns, const std::vector<std::size_t>& indices) {
                std::vector<double> x, z;
                for (const std::size_t i : indices) {
                    const std::size_t row = i / width;
                    x.push_back(origin.x + static_cast<double>(i % width) * step.x);
                    z.push_back(origin.z + static_cast<double>(row) * step.z);
                }
                columns.set(x, z);
                for (int y = first; y < std::min(first + slab, size.y); ++y) {
                    const std::vector<double> layer = columns.at(field, origin.y + y * step.y);
                    for (std::size_t n = 0; n < layer.size(); ++n)
                        values[y * area + indices[n]] = layer[n];
                }
            });
    }
}

}  // namespace karst
