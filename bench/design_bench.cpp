// What a designer and a maker wait for.
#include <cstring>
#include <fstream>
#include <map>

#include "benchmarks.hpp"
#include "core/stopwatch.hpp"
#include "exchange/export.hpp"
#include "measure.hpp"
#include "world/locate.hpp"
#include "world/recipe_queries.hpp"
#include "world/seed_search.hpp"

namespace karst {
namespace {

using Facet = std::array<Vec3, 3>;

std::vector<Facet> facets_in(const Path& stl) {
    const std::string bytes = read_file(stl, std::size_t{1} << 30);
    std::vector<Facet> facets;
    for (std::size_t at = 96; at < bytes.size(); at += 50) {
        std::array<glm::vec3, 3> corners{};
        std::memcpy(corners.data(), &bytes[at], sizeof corners);
        facets.push_back({corners[0], corners[1], corners[2]});
    }
    return facets;
}

double distance_to(const Facet& facet, Vec3 p) {
    const Vec3 normal = glm::cross(facet[1] - facet[0], facet[2] - facet[0]);
    double nearest = HUGE_VAL;
    bool is_over = normal != Vec3(0);
    for (std::size_t i = 0; i < 3; ++i) {
        const Vec3 edge = facet[(i + 1) % 3] - facet[i], offset = p - facet[i];
        is_over = is_over && glm::dot(glm::cross(edge, offset), normal) >= 0;
        nearest = std::min(
            nearest, glm::length(offset - edge * std::clamp(glm::dot(offset, edge) /
                                                                (glm::dot(edge, edge) + 1e-30),
                                                            0.0, 1.0)));
    }
    return is_over ? std::abs(glm::dot(p - facet[0], glm::normalize(normal))) : nearest;
}

/// From the middle of each of `these` to the nearest of `those`, up to 4 m.
std::vector<double> distances(const std::vector<Facet>& these, const std::vector<Facet>& those) {
    constexpr double reach = 4;
    std::unordered_map<VoxelPos, std::vector<const Facet*>, GridHash<VoxelPos>> near;
    for (const Facet& facet : those) {
        const Vec3 low = glm::min(facet[0], glm::min(facet[1], facet[2])),
                   high = glm::max(facet[0], glm::max(facet[1], facet[2]));
        VoxelBox{voxel_at(low / reach), voxel_at(high / reach)}.grown(1).for_each(
            [&](VoxelPos cell) {
                if (distance_to(facet, (corner_of(cell) + 0.5) * reach) < 2 * reach)
                    near[cell].push_back(&facet);
            });
    }
    std::vector<double> found;
    for (const Facet& facet : these) {
        const Vec3 middle = (facet[0] + facet[1] + facet[2]) / 3.0;
        double& nearest = found.emplace_back(reach);
        for (const Facet* other : near[voxel_at(middle / reach)])
            nearest = std::min(nearest, distance_to(*other, middle));
    }
    return found;
}

/// Those that lie on dry land. A light model shows a river's surface, and a full STL its bed.
std::vector<Facet> dry_facets_in(const Path& stl, const World& world) {
    const std::vector<Facet> facets = facets_in(stl);
    std::vector<Facet> dry;
    for (const Facet& facet : facets) {
        // An STL has +Z up.
        const Vec3 middle = (facet[0] + facet[1] + facet[2]) / 3.0;
        const VoxelPos p = voxel_at({middle.x, middle.z, -middle.y});
        bool is_wet = false;
        VoxelBox{p, p}.grown(1).for_each(
            [&](VoxelPos q) { is_wet = is_wet || world.materials().is_liquid(world.at(q)); });
        if (!is_wet) dry.push_back(facet);
    }
    return dry;
}

/// 200 m across, round the highest ground within 2 km of the origin.
VoxelBox mountain_in(const World& world) {
    const auto heights_round = [&](glm::dvec2 middle, double step) {
        std::vector<Vec3> points(std::size_t{50} * 50);
        const auto place = [&](std::size_t i) {
            return middle + (glm::dvec2(i % 50, i / 50) - 24.5) * step;
        };
        find_surfaces(world, 50, 50, place, [&](std::size_t i, const ColumnSurface& found) {
            points[i] = {place(i).x, found.height.value_or(0), place(i).y};
        });
        return std::ranges::minmax(points, {}, [](Vec3 p) { return p.y; });
    };
    const VoxelPos peak = voxel_at(heights_round({}, 80).max);
    const auto [low, high] = heights_round({peak.x, peak.z}, 4);
    return {{peak.x - 100, voxel_at(low).y - 8, peak.z - 100},
            {peak.x + 99, voxel_at(high).y + 24, peak.z + 99}};
}

}  // namespace

void bench_finding(const char* preset) {
    ThreadPool jobs;
    const Stopwatch sheet;
    int maps = 0;
    search_seeds(load_recipe(preset).source, 1, 100, {},
                 VoxelBox{{-1024, -1024, -1024}, {1023, 1023, 1023}}, 16, jobs, no_progress,
                 [&](const SeedMap&) { ++maps; });
    print({{"name", std::string("seeds_") + preset},
           {"maps", maps},
           {"seconds", tidy(sheet.seconds())},
           {"target_seconds", 5}});

    const Recipe recipe = load_recipe(preset);
    std::vector<double> seconds;
    Json slowest = Json::object();
    for (const std::string_view name : locatable_names(recipe)) {
        const World world(load_recipe(preset), jobs);
        const Stopwatch search;
        const std::optional<Vec3> found = locate(world, name, {});
        if (seconds.emplace_back(search.seconds()) > 0.5)
            slowest[std::string(name)] = {
                {"seconds", tidy(seconds.back())},
                {"metres", found ? Json(std::round(std::hypot(found->x, found->z))) : Json()}};
    }
    print({{"name", std::string("locate_") + preset},
           {"names", seconds.size()},
           {"median_seconds", tidy(percentile(seconds, 0.5))},
           {"worst_seconds", tidy(percentile(seconds, 1))},
           {"target_seconds", 0.5},
           {"over_target", slowest}});
}

void bench_light_models(const char* preset) {
    const TempFolder folder;
    ThreadPool jobs;
    const auto write = [&](const World& world, const std::string& name, ExportOptions options) {
        options.path = folder / name;
        std::int64_t count = 0;
        export_box(world, options, [&](const Exported& file) { count = file.count; });
        return count;
    };
    {
        std::ofstream("/proc/self/clear_refs") << "5";  // Resets the peak of memory.
        const Stopwatch watch;
        const std::int64_t count =
            write(World(load_recipe(preset), jobs), "land.glb",
                  {.box = {{-2048, -64, -2048}, {2047, 703, 2047}}, .triangles = 200'000});
        print({{"name", std::string("landscape_") + preset},
               {"triangles", count},
               {"seconds", tidy(watch.seconds())},
               {"target_seconds", 10},
               {"peak_mb", tidy(megabytes("VmHWM:"))},
               {"target_mb", 500}});
    }
    const World world(load_recipe(preset), jobs);
    const VoxelBox box = mountain_in(world);
    const ExportOptions light{.box = box, .triangles = 50'000, .is_surface = true};
    ExportOptions packed = light;
    packed.is_compressed = true;
    const std::int64_t count = write(world, "light.glb", packed);
    write(world, "full.glb", {.box = box});
    write(world, "light.stl", light);
    write(world, "full.stl", {.box = box});
    write(world, "seen.stl", {.box = box, .is_surface = true});
    std::vector<double> errors =
        distances(dry_facets_in(folder / "light.stl", world), facets_in(folder / "full.stl"));
    std::ranges::copy(
        distances(dry_facets_in(folder / "seen.stl", world), facets_in(folder / "light.stl")),
        std::back_inserter(errors));
    print({{"name", std::string("mountain_") + preset},
           {"triangles", count},
           {"kilobytes", std::filesystem::file_size(folder / "light.glb") / 1000},
           {"target_kilobytes", 500},
           {"full_kilobytes", std::filesystem::file_size(folder / "full.glb") / 1000},
           {"p99_metres", tidy(percentile(errors, 0.99))},
           {"worst_metres", tidy(percentile(errors, 1))},
           {"target_metres", 1},
           {"share_within_target", tidy(static_cast<double>(std::ranges::count_if(
                                            errors, [](double e) { return e <= 1; })) /
                                        static_cast<double>(errors.size()))}});
}

}  // namespace karst
