#pragma once
#include "app/effects/light_probe.hpp"
#include "view/frame.hpp"
#include "voxel/chunk_source.hpp"

namespace karst {

/// The clouds of drops that hang round falling water.
class Spray {
public:
    /// How many chunks there are to survey round the eye.
    static constexpr int chunks_in_reach = 5 * 3 * 5;

    /// Looks for falls in so many more of those chunks, in turn.
    void survey(const ChunkSource& world, Vec3 eye, const LightProbe& light_at, int chunks);
    void add_to(Frame& frame) const;

private:
    struct Cloud {
        Vec3 centre;
        double radius;  ///< Metres.
        Light light;
    };

    std::unordered_map<ChunkPos, std::vector<Cloud>, ChunkPosHash> clouds_;
    int next_chunk_ = 0;
};

}  // namespace karst
