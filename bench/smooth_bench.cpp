#include <glm/geometric.hpp>

#include "benchmarks.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "measure.hpp"
#include "mesh/marching_cubes.hpp"
#include "volumes.hpp"

namespace karst {

void bench_smooth(const std::optional<Path>& folder) {
    MarchingCubes cubes;
    for (const Volumes& volumes :
         folder ? read_volumes(*folder, "iso_", ".i8.gz") : make_smooth_volumes()) {
        // The name ends in the volumes' side.
        const auto side = static_cast<std::size_t>(
            parse_integer(volumes.name.substr(volumes.name.find_last_not_of("0123456789") + 1))
                .value_or(0));
        const std::size_t size = side * side * side;
        if (side < 2 || side > 1024 || volumes.bytes.empty() || volumes.bytes.size() % size != 0) {
            throw InputError({volumes.name},
                             "it does not hold whole volumes of the side that its name ends in",
                             "name it like iso_caves65.i8.gz");
        }
        const std::vector<Density> samples(volumes.bytes.begin(), volumes.bytes.end());
        const std::size_t count = samples.size() / size;
        const auto mesh = [&](std::size_t i) {
            return cubes.mesh({std::span(samples).subspan(i * size, size), static_cast<int>(side)});
        };
        double area = 0;
        for (std::size_t i = 0; i < count; ++i) {
            const MarchingCubes::Result surface = mesh(i);
            const auto at = [&](std::size_t n) {
                return surface.vertices[surface.indices[n]].position;
            };
            for (std::size_t n = 0; n < surface.indices.size(); n += 3)
                area += glm::length(glm::cross(at(n + 1) - at(n), at(n + 2) - at(n))) / 2;
        }
        std::size_t triangles = 0;
        const Timing timing = measure([&] {
            triangles = 0;
            for (std::size_t i = 0; i < count; ++i) triangles += mesh(i).indices.size() / 3;
        });
        print({{"name", volumes.name},
               {"cu", tidy(timing.cu / static_cast<double>(count))},
               {"triangles", triangles},
               {"area", std::round(area * 10) / 10},
               {"microseconds", tidy(timing.seconds * 1e6 / static_cast<double>(count))}});
    }
}

}  // namespace karst
