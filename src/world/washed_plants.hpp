#pragma once
#include <map>

#include "voxel/chunk_source.hpp"
#include "world/chunk_diff.hpp"

namespace karst {

/// Remembers the plants that liquid has washed away. Once the edit that let it in is undone, each
/// comes back as the liquid leaves its voxel. Times are the chunks' revisions.
class WashedPlants {
public:
    /// Past this many, more are forgotten.
    static constexpr std::size_t max_count = 1 << 18;

    /// Of each move that liquid makes.
    void note(const ChunkDiff& move, const MaterialTable& materials, std::uint64_t time);
    void release_since(std::uint64_t time);
    /// What puts back those that are free to return. It looks only where something has changed.
    [[nodiscard]] std::vector<ChunkDiff> take_regrowth(const ChunkSource& world);

private:
    struct Plant {
        Material material;
        std::uint64_t time;
        bool may_return = false;
    };
    std::unordered_map<ChunkPos, std::map<int, Plant>, ChunkPosHash> by_chunk_;
    std::vector<ChunkPos> to_visit_;
    std::size_t count_ = 0;
    std::uint64_t latest_ = 0;
};

}  // namespace karst
