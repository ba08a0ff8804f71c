#include "app/effects/spray.hpp"

#include <bit>
#include <map>

#include "app/effects/boxes.hpp"

namespace karst {
namespace {

constexpr int cell_shift = 2;  ///< One cloud stands for the falling water in a cube of 4 m.
constexpr double sight = 56;   ///< Metres at which they have shrunk away.
constexpr std::size_t most_clouds = 48;

/// The voxels of a row that have a marked one on any of their four sides.
std::uint32_t beside(const RowMask& marks, int row) {
    const int z = row % chunk_edge;
    return marks[row] << 1 | marks[row] >> 1 | (z > 0 ? marks[row - 1] : 0) |
           (z < chunk_edge - 1 ? marks[row + 1] : 0);
}

/// For each cell of a chunk, the sum of the places of the voxels that fall, and their number. Those
/// have open air beside them, and liquid over them or over a neighbour.
std::map<std::array<int, 3>, glm::dvec4> falls_in(const Chunk& chunk,
                                                  const MaterialTable& materials) {
    const auto flows = [&](Material m) {
        return materials.is_liquid(m) && !materials[m].emits() && materials[m].spread > 0;
    };
    if (chunk.is_uniform() || std::ranges::none_of(chunk.palette(), flows)) return {};
    const RowMask wet = chunk.mark(flows), open = chunk.mark([&](Material m) {
        return !materials.is_solid(m) && !materials.is_liquid(m);
    });
    std::map<std::array<int, 3>, glm::dvec4> sums;
    for (int row = 0; row < chunk_area - chunk_edge; ++row) {
        const int y = row / chunk_edge, z = row % chunk_edge;
        for (std::uint32_t falling = wet[row] & beside(open, row) &
                                     (wet[row + chunk_edge] | beside(wet, row + chunk_edge));
             falling != 0; falling &= falling - 1) {
            const int x = std::countr_zero(falling);
            sums[{x >> cell_shift, y >> cell_shift, z >> cell_shift}] +=
                glm::dvec4(x + 0.5, y + 0.5, z + 0.5, 1);
        }
    }
    return sums;
}

}  // namespace

void Spray::survey(const ChunkSource& world, Vec3 eye, const LightProbe& light_at, int chunks) {
    const ChunkPos own = chunk_of(voxel_at(eye));
    std::erase_if(clouds_, [&](const auto& entry) {
        const ChunkPos pos = entry.first;
        return std::abs(pos.x - own.x) > 2 || std::abs(pos.y - own.y) > 1 ||
               std::abs(pos.z - own.z) > 2;
    });
    for (; chunks > 0; --chunks, next_chunk_ = (next_chunk_ + 1) % chunks_in_reach) {
        const ChunkPos pos{own.x + next_chunk_ % 5 - 2, own.y + next_chunk_ / 25 - 1,
                           own.z + next_chunk_ / 5 % 5 - 2};
        if (!world_box.contains(origin_of(pos))) continue;
        std::vector<Cloud> found;
        bool is_known = true;
        for (const auto& [cell, sum] : falls_in(*world.chunk(pos), world.materials())) {
            const Vec3 centre = corner_of(origin_of(pos)) + Vec3(sum) / sum.w;
            const std::optional<Light> light = light_at(voxel_at(centre));
            is_known = is_known && light;
            // A lone step in a brook makes none.
            if (light && sum.w > 2)
                found.push_back({centre, std::min(0.9 + 0.5 * std::sqrt(sum.w), 2.6), *light});
        }
        if (is_known) clouds_[pos] = std::move(found);
    }
}

void Spray::add_to(Frame& frame) const {
    const auto away = [&](const Cloud& cloud) {
        return glm::distance(cloud.centre, frame.cameras[0].eye);
    };
    std::vector<Cloud> near;
    for (const auto& [pos, clouds] : clouds_) near.insert(near.end(), clouds.begin(), clouds.end());
    const auto last =
        near.begin() + static_cast<std::ptrdiff_t>(std::min(near.size(), most_clouds));
    std::ranges::partial_sort(near, last, {}, away);
    for (const Cloud& cloud : std::span(near.begin(), last)) {
        const double shown = glm::smoothstep(0.0, 0.3, 1 - away(cloud) / sight);
        if (shown > 0)
            frame.spray.push_back(tumbled(cloud.centre, 2 * cloud.radius * shown, 0,
                                          light_among(cloud.light, frame.atmosphere, frame.hour)));
    }
}

}  // namespace karst
