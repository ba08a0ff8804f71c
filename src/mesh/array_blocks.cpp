#include "mesh/array_blocks.hpp"

#include <glm/common.hpp>

#include "voxel/coords.hpp"

namespace karst {

template <class T>
bool ArrayBlockMesher::fill(const StridedArray& array, glm::ivec3 first, glm::ivec3 part,
                            int edge) {
    padded_.assign(PaddedVoxels::size(edge), 0);
    labels_.assign(sizeof(T) > 1 ? 1 : 0, 0);
    values_ = {{0, 0}};
    const glm::ivec3 low = glm::max(first - 1, 0), high = glm::min(first + part, array.size - 1);
    const int count = high.x - low.x + 1;
    const std::ptrdiff_t stride = array.strides.x;
    // Neighbours are mostly alike, and labels mostly differ in their low bits.
    std::array<std::pair<T, std::uint8_t>, sizeof(T) == 1 ? 1 : 256> recent{};
    for (int y = low.y; y <= high.y; ++y) {
        for (int z = low.z; z <= high.z; ++z) {
            const std::byte* from = array.address(low.x, y, z);
            std::uint8_t* to =
                &padded_[PaddedVoxels::index(edge, low.x - first.x, y - first.y, z - first.z)];
            if (sizeof(T) == 1 && stride == 1) {
                std::memcpy(to, from, count);
                continue;
            }
            for (int x = 0; x < count; ++x) {
                const T label = StridedArray::read<T>(from + x * stride);
                auto& [known, value] = recent[label % recent.size()];
                if (sizeof(T) > 1 && known != label) {
                    const auto [entry, is_new] =
                        values_.try_emplace(label, static_cast<std::uint8_t>(labels_.size()));
                    if (is_new && labels_.size() == 256) return false;
                    if (is_new) labels_.push_back(label);
                    known = label;
                    value = entry->second;
                }
                to[x] = sizeof(T) == 1 ? static_cast<std::uint8_t>(label) : value;
            }
        }
    }
    return true;
}

void ArrayBlockMesher::mesh_tile(const StridedArray& array, int margin, glm::ivec3 first,
                                 glm::ivec3 part, bool is_alone,
                                 const std::function<void(const Tile&)>& use) {
    const int edge = std::max({part.x, part.y, part.z});
    if (with_sample_type(array.type, [&]<class T>(T) {
            if constexpr (std::is_integral_v<T>)
                return fill<std::make_unsigned_t<T>>(array, first + margin, part, edge);
            return true;
        }))
        return use(
            {first, greedy_.mesh({padded_, edge, {part.x, part.y, part.z}}), labels_, is_alone});
    // Halving ends, since a tile of 4³ has only 216 voxels with its neighbours.
    const glm::ivec3 half = (part + 1) / 2;
    VoxelBox{{}, {1, 1, 1}}.for_each([&](VoxelPos which) {
        const glm::ivec3 offset = glm::ivec3(which.x, which.y, which.z) * half,
                         size = glm::min(part - offset, half);
        if (std::min({size.x, size.y, size.z}) > 0)
            mesh_tile(array, margin, first + offset, size, false, use);
    });
}

void ArrayBlockMesher::mesh(const StridedArray& array, int margin,
                            const std::function<void(const Tile&)>& use, const Progress& progress) {
    constexpr int pitch = PaddedVoxels::pitch, most = PaddedVoxels::max_edge;
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(array.data);
    if (array.type == SampleType::u8 && margin == 1 && array.size == glm::ivec3(pitch) &&
        array.strides == StridedArray::packed(bytes, array.type, array.size).strides)
        return use({{}, greedy_.mesh({{bytes, PaddedVoxels::size(most)}, most}), {}, true});
    const glm::ivec3 inner = array.size - 2 * margin;
    // A thin array is cut into small cubes, which leave less of the kernel's empty.
    const int edge = std::clamp(2 * std::min({inner.x, inner.y, inner.z}), 16, most);
    const glm::ivec3 last = (inner - 1) / edge;
    const VoxelBox tiles{{}, {last.x, last.y, last.z}};
    double done = 0;
    tiles.for_each([&](VoxelPos which) {
        const glm::ivec3 first = glm::ivec3(which.x, which.y, which.z) * edge;
        if (done > 0) progress("meshing", done / tiles.volume());
        mesh_tile(array, margin, first, glm::min(inner - first, edge), tiles.volume() == 1, use);
        ++done;
    });
}

}  // namespace karst
