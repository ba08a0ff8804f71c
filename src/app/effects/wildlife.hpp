#pragma once
#include <map>

#include "app/effects/boxes.hpp"
#include "app/effects/light_probe.hpp"

namespace karst {

/// Birds, fireflies, fish and bats. They are scenery: each group circles a haunt that follows from
/// the voxels alone, and nothing about them is saved or sent.
class Wildlife {
public:
    enum class Kind : std::uint8_t { bird, firefly, fish, bat };
    /// How many cells there are to survey round the eye.
    static constexpr int cells_in_reach = 7 * 5 * 7;

    /// Looks for haunts in so many more of those cells, in turn.
    void survey(const ChunkSource& world, Vec3 eye, const Fauna& life, const LightProbe& light_at,
                int cells);
    /// Those that are about at the frame's hour.
    void add_to(Frame& frame) const;

private:
    struct Haunt {
        Kind kind;
        Vec3 centre;
        Light light;
        std::uint64_t seed;
    };

    std::map<std::array<int, 3>, std::vector<Haunt>> haunts_;  ///< By cell.
    int next_cell_ = 0;
};

}  // namespace karst
