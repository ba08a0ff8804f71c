#include <karst/karst.hpp>

#include "benchmarks.hpp"
#include "core/error.hpp"
#include "measure.hpp"
#include "volumes.hpp"

namespace karst {

void bench_blocks(const std::optional<Path>& folder) {
    constexpr Cell sides = {block_volume_side, block_volume_side, block_volume_side};
    constexpr std::size_t size = std::size_t{1} * sides[0] * sides[1] * sides[2];
    Mesher mesher;
    for (const Volumes& volumes :
         folder ? read_volumes(*folder, "blocks_", ".u8.gz") : make_block_volumes()) {
        const std::size_t count = volumes.bytes.size() / size;
        if (count == 0 || count * size != volumes.bytes.size()) {
            throw InputError({volumes.name},
                             "it does not hold a whole number of 64 x 64 x 64 volumes",
                             "fetch or make it again");
        }
        const auto volume = [&](std::size_t i) {
            return std::span(volumes.bytes).subspan(i * size, size);
        };
        std::size_t faces = 0, quads = 0;
        for (std::size_t i = 0; i < count; ++i) {
            for (const karst_packed_quad& quad : mesher.packed(volume(i), sides, 1))
                faces += std::size_t{quad.width} * quad.height;
        }
        const Timing timing = measure([&] {
            quads = 0;
            for (std::size_t i = 0; i < count; ++i)
                quads += mesher.packed(volume(i), sides, 1).size();
        });
        const Timing wide = measure([&] {
            for (std::size_t i = 0; i < count; ++i) (void)mesher.blocks(volume(i), sides, 1);
        });
        print({{"name", volumes.name},
               {"cu", tidy(timing.cu / static_cast<double>(count))},
               {"faces", faces},
               {"quads", quads},
               {"microseconds", tidy(timing.seconds * 1e6 / static_cast<double>(count))},
               {"wide_microseconds", tidy(wide.seconds * 1e6 / static_cast<double>(count))}});
    }
}

}  // namespace karst
