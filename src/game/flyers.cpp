#include "game/flyers.hpp"

#include "game/surface.hpp"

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
void fly(const ChunkSource& world, VoxelReader& reader, Flyer& flyer, double seconds) {
    flyer.life -= seconds;
    const bool sinks = world.materials().is_liquid(reader.at(voxel_at(flyer.place)));
    flyer.velocity.y = std::max(flyer.velocity.y - particle_gravity * seconds, -top_speed);
    if (sinks) flyer.velocity *= std::exp(-5 * seconds);
    const int moves = 1 + static_cast<int>(glm::length(flyer.velocity) * seconds / longest_move);
    for (int i = 0; i < 3 * moves; ++i) {
        const int axis = i % 3;
        Vec3 step(0);
        step[axis] = flyer.velocity[axis] * seconds / moves;
        Vec3 front = flyer.place + step;
        front[axis] += std::copysign(flyer.size / 2, step[axis]);
        if (is_blocked(world, reader, front)) {
            flyer.velocity *= 0.7;
            flyer.velocity[axis] *= std::abs(flyer.velocity[axis]) > 2 ? -0.5 : 0;
        } else {
            flyer.place += step;
            flyer.turn += glm::length(step) * 1.5;
        }
    }
}

}  // namespace

void Flyers::burst(const ChunkSource& world, const Sphere& sphere, Vec3 outwards) {
    VoxelReader reader(world);
    const int tries = std::min(static_cast<int>(90 * sphere.radius), 600);
    for (int i = 0; i < tries; ++i) {
        const Vec3 offset{random_.real(-1, 1), random_.real(-1, 1), random_.real(-1, 1)};
        const Vec3 place = sphere.centre + offset * (sphere.radius * 0.85);
        const Material material = reader.at(voxel_at(place));
        if (glm::length(offset) > 1 || !world.materials().is_solid(material)) continue;
        const Vec3 way = offset + outwards * random_.real(0.8, 1.6) + Vec3(0, 0.5, 0);
        debris_.push_back({place, way * random_.real(4, 7 + sphere.radius),
                           world.materials()[material].side.color, random_.real(0.08, 0.3),
                           random_.real(1.5, 3.5), random_.real(0, 6)});
    }
    while (debris_.size() > max_debris) debris_.pop_front();
}

FlareThrow Flyers::aim_flare(const ChunkSource& world, Vec3 from, Vec3 direction, Color color) {
    const Vec3 velocity = direction * 15.0 + Vec3(0, 2, 0);
    Flyer flare{from, velocity, color, flare_size};
    VoxelReader reader(world);
    for (int i = 0; i < 600 && glm::distance(flare.place, from) < lively_metres; ++i)
        fly(world, reader, flare, flare_step);
    return {from, velocity, flare.place, color};
}

void Flyers::add_flare(const FlareThrow& flare, Vec3 eye) {
    if (flares_.size() == max_flares) flares_.pop_front();
    const bool flies = glm::distance(flare.from, eye) < lively_metres;
    flares_.push_back({flies ? flare.from : flare.rest, flies ? flare.velocity : Vec3(0),
                       flare.color, flare_size, flare_seconds});
}

void Flyers::advance(const ChunkSource& world, double seconds, Vec3 eye) {
    VoxelReader reader(world);
    for (Flyer& chip : debris_) fly(world, reader, chip, seconds);
    for (Flyer& flare : flares_) {
        if (glm::distance(flare.place, eye) < lively_metres) {
            fly(world, reader, flare, seconds);
        } else {
            flare.life -= seconds;
        }
    }
    for (std::deque<Flyer>* flyers : {&debris_, &flares_})
        std::erase_if(*flyers, [](const Flyer& flyer) { return flyer.life <= 0; });
}

}  // namespace karst
