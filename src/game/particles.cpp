#include "game/particles.hpp"

#include "physics/surface.hpp"

namespace karst {
namespace {

constexpr double particle_gravity = 20, top_speed = 40;
constexpr double flare_size = 0.16, flare_step = 1.0 / 90, lively_metres = 64;
constexpr double longest_move = 0.4;  ///< Metres; less than any wall is thick.

bool is_blocked(const ChunkSource& world, VoxelReader& reader, Vec3 point) {
    return !world_box.contains(voxel_at(point)) ||
           world.materials().is_cube(reader.at(voxel_at(point))) ||
           (world.materials().has_smooth() && is_in_smooth_rock(reader, point));
}

/// Moves along one axis at a time, and bounces back along any that is blocked.
void fly(const ChunkSource& world, VoxelReader& reader, Particle& particle, double seconds) {
    particle.life -= seconds;
    const bool sinks = world.materials().is_liquid(reader.at(voxel_at(particle.position)));
    particle.velocity.y = std::max(particle.velocity.y - particle_gravity * seconds, -top_speed);
    if (sinks) particle.velocity *= std::exp(-5 * seconds);
    const int moves = 1 + static_cast<int>(glm::length(particle.velocity) * seconds / longest_move);
    for (int i = 0; i < 3 * moves; ++i) {
        const int axis = i % 3;
        Vec3 step(0);
        step[axis] = particle.velocity[axis] * seconds / moves;
        Vec3 front = particle.position + step;
        front[axis] += std::copysign(particle.size / 2, step[axis]);
        if (is_blocked(world, reader, front)) {
            particle.velocity *= 0.7;
            particle.velocity[axis] *= std::abs(particle.velocity[axis]) > 2 ? -0.5 : 0;
        } else {
            particle.position += step;
            particle.rotation += glm::length(step) * 1.5;
        }
    }
}

}  // namespace

void ParticleSystem::burst(const ChunkSource& world, const Sphere& sphere, Vec3 outwards) {
    VoxelReader reader(world);
    const int tries = std::min(static_cast<int>(90 * sphere.radius), 600);
    for (int i = 0; i < tries; ++i) {
        const Vec3 offset{random_.real(-1, 1), random_.real(-1, 1), random_.real(-1, 1)};
        const Vec3 position = sphere.centre + offset * (sphere.radius * 0.85);
        const Material material = reader.at(voxel_at(position));
        if (glm::length(offset) > 1 || !world.materials().is_full(material)) continue;
        const Vec3 direction = offset + outwards * random_.real(0.8, 1.6) + Vec3(0, 0.5, 0);
        debris_.push_back({position, direction * random_.real(4, 7 + sphere.radius),
                           world.materials()[material].side.color, random_.real(0.08, 0.3),
                           random_.real(1.5, 3.5), random_.real(0, 6)});
    }
    while (debris_.size() > max_debris) debris_.pop_front();
}

FlareThrow ParticleSystem::aim_flare(const ChunkSource& world, Vec3 from, Vec3 direction,
                                     Color color) {
    const Vec3 velocity = direction * 15.0 + Vec3(0, 2, 0);
    Particle flare{from, velocity, color, flare_size};
    VoxelReader reader(world);
    for (int i = 0; i < 600 && glm::distance(flare.position, from) < lively_metres; ++i)
        fly(world, reader, flare, flare_step);
    return {from, velocity, flare.position, color};
}

void ParticleSystem::add_flare(const FlareThrow& flare, Vec3 eye) {
    if (flares_.size() == max_flares) flares_.pop_front();
    const bool flies = glm::distance(flare.from, eye) < lively_metres;
    flares_.push_back({flies ? flare.from : flare.rest, flies ? flare.velocity : Vec3(0),
                       flare.color, flare_size, flare_seconds});
}

void ParticleSystem::advance(const ChunkSource& world, double seconds, Vec3 eye) {
    VoxelReader reader(world);
    for (Particle& box_instance : debris_) fly(world, reader, box_instance, seconds);
    for (Particle& flare : flares_) {
        if (glm::distance(flare.position, eye) < lively_metres) {
            fly(world, reader, flare, seconds);
        } else {
            flare.life -= seconds;
        }
    }
    for (std::deque<Particle>* particles : {&debris_, &flares_})
        std::erase_if(*particles, [](const Particle& particle) { return particle.life <= 0; });
}

}  // namespace karst
