#pragma once
#include <deque>

#include "game/multiplayer_session.hpp"
#include "voxel/chunk_source.hpp"
#include "voxel/random.hpp"

namespace karst {

/// Something small that flies, bounces and comes to rest. Metres and seconds.
struct Particle {
    Vec3 position, velocity;
    Color color;
    double size;
    double life;          ///< What is left of it.
    double rotation = 0;  ///< Radians.
};

/// Debris and flares. They change no voxel, and are not saved.
class ParticleSystem {
public:
    static constexpr std::size_t max_debris = 512, max_flares = 64;
    static constexpr double flare_seconds = 1800;

    /// Throws out debris of what is in the sphere, so call it before that is dug.
    void burst(const ChunkSource& world, const Sphere& sphere, Vec3 outwards);
    /// Works out where it will come to rest.
    [[nodiscard]] static FlareThrow aim_flare(const ChunkSource& world, Vec3 from, Vec3 direction,
                                              Color color);
    /// Past the limit, the oldest goes out. One that is far from `eye` is at rest at once.
    void add_flare(const FlareThrow& flare, Vec3 eye);
    /// Only flares near `eye` move, so no terrain is made for the others.
    void advance(const ChunkSource& world, double seconds, Vec3 eye);

    [[nodiscard]] const std::deque<Particle>& debris() const { return debris_; }
    [[nodiscard]] const std::deque<Particle>& flares() const { return flares_; }

private:
    std::deque<Particle> debris_, flares_;
    Random random_{1};
};

}  // namespace karst
