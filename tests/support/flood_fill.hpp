// The rule of light, done the plain way: the twin of LightField, and the baseline for its speed.
#pragma once
#include <cstring>
#include <queue>

#include "light/chunk_light.hpp"
#include "world/world.hpp"

namespace karst {

/// The light of a box of whole chunks, with darkness round it and open sky over it.
class FloodFill {
public:
    /// The voxels are copied into one array, within a layer of opaque ones that spares any test of
    /// bounds.
    FloodFill(const World& world, const ChunkBox& chunks)
        : world_(world),
          box_(VoxelBox{origin_of(chunks.min), voxels_of(chunks.max).max}.grown(1)),
          steps_{1, static_cast<int>(box_.size(0) * box_.size(2)), static_cast<int>(box_.size(0))},
          voxels_(static_cast<std::size_t>(box_.volume()),
                  static_cast<std::uint16_t>(world.materials().size())) {
        for (const MaterialInfo& material : world.materials())
            kinds_.push_back({material.stops_light(),
                              material.absorb.value_or(Light{}),
                              {material.emit[0], material.emit[1], material.emit[2], 0}});
        kinds_.push_back({true, {}, {}});
    }

    void run() {
        ChunkVoxels plain;
        chunks_of(inner()).for_each([&](ChunkPos pos) {
            world_.chunk(pos)->unpack(plain);
            for (int row = 0; row < chunk_area; ++row)
                std::memcpy(
                    &voxels_[index_of(origin_of(pos).moved(0, row / chunk_edge, row % chunk_edge))],
                    &plain[static_cast<std::size_t>(row) * chunk_edge],
                    chunk_edge * sizeof(Material));
        });
        levels_.assign(voxels_.size(), Light{});
        std::array<std::queue<int>, 4> queues;
        for (int i = 0; i < std::ssize(voxels_); ++i) {
            if (std::bit_cast<std::uint32_t>(kinds_[voxels_[i]].emit) == 0) continue;
            levels_[i] = kinds_[voxels_[i]].emit;
            for (std::size_t channel = 0; channel < 3; ++channel) queues[channel].push(i);
        }
        VoxelBox tops = inner();
        tops.min.y = tops.max.y;
        tops.for_each([&](VoxelPos top) {
            for (int i = index_of(top);
                 !kinds_[voxels_[i]].opaque && kinds_[voxels_[i]].absorb[3] == 0; i -= steps_[1]) {
                levels_[i][3] = max_light;
                queues[3].push(i);
            }
        });
        for (std::size_t channel = 0; channel < 4; ++channel) {
            for (std::queue<int>& queue = queues[channel]; !queue.empty(); queue.pop())
                spread(queue.front(), channel, queue);
        }
    }

    [[nodiscard]] VoxelBox inner() const { return box_.grown(-1); }
    [[nodiscard]] Light at(VoxelPos p) const { return levels_[index_of(p)]; }

private:
    struct Kind {
        bool opaque;
        Light absorb, emit;
    };

    [[nodiscard]] int index_of(VoxelPos p) const {
        return (p.x - box_.min.x) + (p.y - box_.min.y) * steps_[1] + (p.z - box_.min.z) * steps_[2];
    }

    void spread(int from, std::size_t channel, std::queue<int>& queue) {
        const int level = levels_[from][channel];
        for (const int step : steps_) {
            for (const int to : {from - step, from + step}) {
                if (levels_[to][channel] >= level - 1) continue;
                const Kind& kind = kinds_[voxels_[to]];
                const int left = level - 1 - kind.absorb[channel];
                if (kind.opaque || left <= levels_[to][channel]) continue;
                levels_[to][channel] = static_cast<std::uint8_t>(left);
                queue.push(to);
            }
        }
    }

    const World& world_;
    VoxelBox box_;
    std::array<int, 3> steps_;
    std::vector<Kind> kinds_;  ///< By material, and one more for the border.
    std::vector<std::uint16_t> voxels_;
    std::vector<Light> levels_;
};

}  // namespace karst
