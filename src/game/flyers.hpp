#pragma once
#include <deque>

#include "core/random.hpp"
#include "world/world.hpp"

namespace karst {

/// Something small that flies, bounces and comes to rest. Metres and seconds.
struct Flyer {
    Vec3 place, velocity;
    Color color;
    double size;
    double life;      ///< What is left of it.
    double turn = 0;  ///< Radians.
};

/// Debris and flares. They change no voxel, and are not saved.
class Flyers {
public:
    static constexpr std::size_t max_debris = 512, max_flares = 6;
    static constexpr double flare_seconds = 90;

    /// Throws out chips of what is in the sphere, so call it before that is dug.
    void burst(const World& world, const Sphere& sphere, Vec3 outwards);
    /// Past the limit, the oldest goes out.
    void throw_flare(Vec3 from, Vec3 direction, Color color);
    void advance(const World& world, double seconds);

    [[nodiscard]] const std::deque<Flyer>& debris() const { return debris_; }
    [[nodiscard]] const std::deque<Flyer>& flares() const { return flares_; }

private:
    std::deque<Flyer> debris_, flares_;
    Random random_{1};
};

}  // namespace karst
