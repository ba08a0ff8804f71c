// What the recipe answers with no chunk loaded.
#include "api/handle.hpp"
#include "world/recipe_queries.hpp"

using namespace karst;

namespace {

constexpr double max_place = world_limit + 1.0;

/// Of `count` places with `width` numbers each.
std::span<const double> places_from(const double* numbers, std::size_t count, std::size_t width,
                                    const char* name) {
    within(static_cast<double>(count), 0, 1 << 30, "count");
    const std::span all(count > 0 ? given(numbers, name) : numbers, count * width);
    for (const double number : all) within(number, -max_place, max_place, name);
    return all;
}

/// Refuses a grid that reaches past the world's edge.
void check_grid(Vec3 origin, Vec3 step, glm::ivec3 size) {
    for (int axis = 0; axis < 3; ++axis) {
        within(origin[axis], -max_place, max_place, "origin");
        if (!(std::abs(origin[axis] + (size[axis] - 1) * step[axis]) <= max_place))
            fail_argument("step", "takes the grid past the world's edge at 2^30");
    }
}

auto column_writer(karst_column* columns) {
    return [columns](std::size_t i, const ColumnSurface& found) {
        columns[i] = {found.height.value_or(NAN), found.water.value_or(NAN),
                      static_cast<std::uint32_t>(found.material),
                      found.biome ? static_cast<std::int32_t>(*found.biome) : -1};
    };
}

}  // namespace

karst_status karst_columns(karst_world* world, const double* places, std::size_t count,
                           karst_column* columns, karst_error* error) {
    return guarded(error, [&] {
        const std::span<const double> all = places_from(places, count, 2, "places");
        find_surfaces(
            world_in(world), count, 1,
            [&](std::size_t i) { return glm::dvec2(all[2 * i], all[2 * i + 1]); },
            column_writer(count > 0 ? given(columns, "columns") : columns));
    });
}

karst_status karst_column_grid(karst_world* world, const double origin[2], const double step[2],
                               const std::int32_t size[2], karst_column* columns,
                               karst_error* error) {
    return guarded(error, [&] {
        const glm::dvec2 first(given(origin, "origin")[0], origin[1]),
            stride(given(step, "step")[0], step[1]);
        const glm::ivec3 count =
            size_from(std::array{given(size, "size")[0], size[1], 1}.data(), 1);
        check_grid({first, 0}, {stride, 0}, count);
        const std::size_t width = count.x;
        find_surfaces(
            world_in(world), width, count.y,
            [&](std::size_t i) {
                return first + stride * glm::dvec2(glm::vec<2, std::size_t>(i % width, i / width));
            },
            column_writer(given(columns, "columns")));
    });
}

const char* karst_biome_name(const karst_world* world, std::uint32_t biome) {
    return world != nullptr && biome < world->world->recipe().biomes.size()
               ? world->world->recipe().biomes[biome].name.c_str()
               : nullptr;
}

const char* karst_field_name(const karst_world* world, std::uint32_t field) {
    return world != nullptr && field < world->world->recipe().fields.size()
               ? std::next(world->world->recipe().fields.begin(), field)->first.c_str()
               : nullptr;
}

karst_status karst_field_points(karst_world* world, const char* name, const double* points,
                                std::size_t count, double* values, karst_error* error) {
    return guarded(error, [&] {
        const World& source = world_in(world);
        const NodeId field = require_field(source.recipe(), given(name, "name"));
        const std::span<const double> all = places_from(points, count, 3, "points");
        sample_field(
            source, field,
            [&](std::size_t i) { return Vec3(all[3 * i], all[3 * i + 1], all[3 * i + 2]); },
            {count > 0 ? given(values, "values") : values, count});
    });
}

karst_status karst_field_grid(karst_world* world, const char* name, const double origin[3],
                              const double step[3], const std::int32_t size[3], double* values,
                              karst_error* error) {
    return guarded(error, [&] {
        const World& source = world_in(world);
        const NodeId field = require_field(source.recipe(), given(name, "name"));
        const Vec3 first = point_from(origin, "origin"), stride = triple_from(step, 1e100, "step");
        const glm::ivec3 count = size_from(size, 1);
        check_grid(first, stride, count);
        sample_field_grid(source, field, first, stride, count, given(values, "values"));
    });
}
