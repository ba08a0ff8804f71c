#include "benchmarks.hpp"
#include "core/error.hpp"
#include "measure.hpp"
#include "mesh/greedy.hpp"
#include "volumes.hpp"

namespace karst {

void bench_blocks(const std::optional<Path>& folder) {
    constexpr int edge = block_volume_side - 2;
    constexpr std::size_t size = PaddedVoxels::size(edge);
    GreedyMesher mesher;
    for (const Volumes& volumes :
         folder ? read_volumes(*folder, "blocks_", ".u8.gz") : make_block_volumes()) {
        const std::size_t count = volumes.bytes.size() / size;
        if (count == 0 || count * size != volumes.bytes.size()) {
            throw InputError({volumes.name},
                             "it does not hold a whole number of 64 x 64 x 64 volumes",
                             "fetch or make it again");
        }
        const auto mesh = [&](std::size_t i) {
            return mesher.mesh({std::span(volumes.bytes).subspan(i * size, size), edge});
        };
        std::size_t faces = 0, quads = 0;
        for (std::size_t i = 0; i < count; ++i) {
            for (const Quad& quad : mesh(i)) faces += std::size_t{quad.width} * quad.height;
        }
        const Timing timing = measure([&] {
            quads = 0;
            for (std::size_t i = 0; i < count; ++i) quads += mesh(i).size();
        });
        print({{"name", volumes.name},
               {"cu", tidy(timing.cu / static_cast<double>(count))},
               {"faces", faces},
               {"quads", quads},
               {"microseconds", tidy(timing.seconds * 1e6 / static_cast<double>(count))}});
    }
}

}  // namespace karst
