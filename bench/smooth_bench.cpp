#include <glm/geometric.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <karst/karst.hpp>

#include "benchmarks.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "measure.hpp"
#include "volumes.hpp"

namespace karst {

void bench_smooth(const std::optional<Path>& folder) {
    Mesher mesher;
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
        std::vector<float> samples;
        for (const std::uint8_t byte : volumes.bytes)
            samples.push_back(static_cast<std::int8_t>(byte));
        const std::size_t count = samples.size() / size;
        const auto mesh = [&](std::size_t i) {
            const auto edge = static_cast<std::int32_t>(side);
            return mesher.smooth(std::span(samples).subspan(i * size, size), {edge, edge, edge});
        };
        double area = 0;
        for (std::size_t i = 0; i < count; ++i) {
            const karst_surface surface = mesh(i);
            const auto at = [&](std::size_t n) {
                return glm::make_vec3(surface.positions + std::size_t{3} * surface.indices[n]);
            };
            for (std::size_t n = 0; n < surface.index_count; n += 3)
                area += glm::length(glm::cross(at(n + 1) - at(n), at(n + 2) - at(n))) / 2;
        }
        std::size_t triangles = 0;
        const Timing timing = measure([&] {
            triangles = 0;
            for (std::size_t i = 0; i < count; ++i) triangles += mesh(i).index_count / 3;
        });
        print({{"name", volumes.name},
               {"cu", tidy(timing.cu / static_cast<double>(count))},
               {"triangles", triangles},
               {"area", std::round(area * 10) / 10},
               {"microseconds", tidy(timing.seconds * 1e6 / static_cast<double>(count))}});
    }
}

}  // namespace karst
