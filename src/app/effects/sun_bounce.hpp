#pragma once
#include <map>

#include "app/effects/glows.hpp"
#include "app/effects/light_probe.hpp"

namespace karst {

/// Instant radiosity, with one bounce: where the sun lands under a roof, a virtual point light
/// stands for what it throws back.
class SunBounce {
public:
    /// Finds the sunlit floors near the eye anew. It takes about a tenth of a millisecond.
    void survey(const ChunkSource& world, Vec3 eye, const Daylight& day,
                const LightProbe& light_at);
    /// Out of doors.
    void clear();
    /// The lights fade towards what the last survey found.
    void advance(double seconds);
    void add_to(std::vector<Glow>& glows) const;

private:
    struct Patch {
        Glow shown{}, goal{};
    };

    std::map<std::array<int, 3>, Patch> patches_;  ///< By cell of a fixed grid.
};

}  // namespace karst
