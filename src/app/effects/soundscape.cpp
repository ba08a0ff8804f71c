#include "app/effects/soundscape.hpp"

#include <numeric>
#include <utility>
#include "physics/raycast.hpp"

namespace karst {
namespace {

constexpr double footstep_metres = 1.5, stroke_metres = 2.5;

}  // namespace

void Soundscape::add(const Cue& cue) {
    if (cues_.size() < Mixer::max_voices &&
        glm::distance(cue.position.value_or(listener_.head.position), listener_.head.position) <
            Mixer::hearing_metres)
        cues_.push_back(cue);
}

void Soundscape::add_edit(const Edit& edit) {
    const VoxelBox box = bounds_of(edit.region);
    const Vec3 middle = (corner_of(box.min) + corner_of(box.max) + 1.0) / 2.0;
    // Larger ones sound deeper.
    const double pitch = std::max(1.1 - 0.03 * static_cast<double>(box.size(1)), 0.6);
    switch (edit.mode) {
        case Edit::Mode::blast: return add({Sound::blast, middle, 4});
        case Edit::Mode::put:
        case Edit::Mode::add: {
            const bool digs = !world_.materials().is_solid(edit.material) &&
                              !world_.materials().is_plant(edit.material);
            return add({digs ? Sound::dig : Sound::place, middle, 1.5, pitch});
        }
        case Edit::Mode::paint:
        case Edit::Mode::stain: return add({Sound::splash, middle, 1, 1.8});
        default: return add({Sound::dig, middle, 0.6, pitch * 1.4});
    }
}

void Soundscape::add_footfall(Vec3 feet) {
    if (glm::distance(feet, listener_.head.position) > 32) return;
    const MaterialTable& materials = world_.materials();
    if (materials.is_liquid(world_.chunks().resident().at(voxel_at(feet + Vec3(0, 0.5, 0)))))
        return add({Sound::splash, feet});
    for (const double depth : {0.1, 0.7}) {
        // Glossy ground, such as ice, rings higher.
        if (const Material ground =
                world_.chunks().resident().at(voxel_at(feet - Vec3(0, depth, 0)));
            materials.is_solid(ground))
            return add({Sound::step, feet, 1, 0.9 + 0.5 * materials[ground].gloss});
    }
}

void Soundscape::drip() {
    const Vec3 from = listener_.head.position,
               direction{random_.real(-1, 1), 0.5, random_.real(-1, 1)};
    const auto roof = raycast(world_.chunks().resident(), from, direction, 24);
    if (!roof || roof->normal.y > -0.3) return;
    const Vec3 hanging = from + glm::normalize(direction) * roof->distance + roof->normal * 0.2;
    if (const auto floor = raycast(world_.chunks().resident(), hanging, {0, -1, 0}, 24))
        add({Sound::drip, hanging - Vec3(0, floor->distance, 0), 0.9, random_.real(0.7, 1.5)});
}

void Soundscape::listen_for_water() {
    constexpr int columns = 12, reach = 20, height = 8;
    const Vec3 ear = listener_.head.position;
    VoxelReader reader(world_.chunks().resident());
    for (int i = 0; i < columns; ++i) {
        // Most lie close by, where the loudest water is.
        const double spread = reach * random_.real();
        VoxelPos p = voxel_at(
            ear + Vec3{random_.real(-spread, spread), height, random_.real(-spread, spread)});
        for (int step = 0; step < 2 * height && !world_.materials().is_liquid(reader.at(p)); ++step)
            --p.y;
        const Material liquid = reader.at(p);
        if (!world_.materials().is_liquid(liquid) || world_.materials()[liquid].emits()) continue;
        bool falls = false;
        for (const VoxelPos side :
             {p.moved(-1, -1, 0), p.moved(1, -1, 0), p.moved(0, -1, -1), p.moved(0, -1, 1)})
            falls = falls ||
                    (reader.at(side) == Material::air && reader.at(p.moved(0, -1, 0)) == liquid);
        if (!falls && reader.attribute(p).empty()) continue;
        std::optional<Vec3>& nearest = falls ? waterfall_ : stream_;
        if (const Vec3 here = corner_of(p) + Vec3(0.5, 1, 0.5);
            !nearest || glm::distance(here, ear) < glm::distance(*nearest, ear))
            nearest = here;
    }
}

void Soundscape::add_water() {
    for (const auto& [sound, place] : {std::pair{Sound::stream, std::exchange(stream_, {})},
                                       {Sound::waterfall, std::exchange(waterfall_, {})}}) {
        if (place) add({sound, place, 2 * clearness_from(*place), random_.real(0.9, 1.1)});
    }
}

double Soundscape::clearness_from(Vec3 source) const {
    constexpr double step = 0.5, rock_metres = 2.5,
                     water_metres = 5;  // The last two each leave 1/e.
    const Vec3 ear = listener_.head.position;
    const double metres = glm::distance(source, ear);
    const ChunkSource& voxels = world_.chunks().resident();
    double depth = 0;
    for (int i = 1; i * step < std::min(metres, earshot_metres); ++i) {
        const Material material = voxels.at(voxel_at(glm::mix(ear, source, i * step / metres)));
        depth += world_.materials().is_full(material)     ? step / rock_metres
                 : world_.materials().is_liquid(material) ? step / water_metres
                                                          : 0;
    }
    return std::exp(-depth);
}

void Soundscape::sound_out_room() {
    constexpr int farthest = 32;
    const std::size_t index = soundings_++ % wall_metres_.size(),
                      cell = index + index / 13 % 2;  // Not the middle one.
    const std::size_t x = cell % 3, y = cell / 3 % 3, z = cell / 9;
    const Vec3 direction = glm::normalize(Vec3(x, y, z) - 1.0);
    const ChunkSource& voxels = world_.chunks().resident();
    int metres = 1;
    while (metres < farthest && !world_.materials().is_full(voxels.at(voxel_at(
                                    listener_.head.position + direction * (1.0 * metres)))))
        ++metres;
    wall_metres_[index] = metres;
    listener_.room_metres = std::accumulate(wall_metres_.begin(), wall_metres_.end(), 0.0) /
                            static_cast<double>(std::min(soundings_, wall_metres_.size()));
}

void Soundscape::advance(double seconds, const Body& body, const Pose& head, double daylight) {
    listener_.head = head;
    sound_out_room();
    listener_.echo = world_.recipe().atmosphere.sky ? 1 - daylight : 1;
    listener_.is_submerged =
        world_.materials().is_liquid(world_.chunks().resident().at(voxel_at(head.position)));
    const Body before = std::exchange(last_, body).value_or(body);
    const double moved = glm::distance(body.feet, before.feet);
    const bool swims = is_swimming(world_.chunks().resident(), body),
               lands = before.rising < -4 && body.rising > -1;
    if (!body.flying && (swims || body.rising == 0) && moved < 3) stride_ += moved;
    if (!body.flying && (lands || stride_ > (swims ? stroke_metres : footstep_metres))) {
        stride_ = 0;
        add_footfall(body.feet);
    }
    listen_for_water();
    if ((until_water_ -= seconds) <= 0) {
        until_water_ = 0.3;
        add_water();
    }
    if ((until_drip_ -= seconds) > 0) return;
    until_drip_ = random_.real(0.4, 3);
    if (listener_.echo > 0.7 && !listener_.is_submerged) drip();
}

}  // namespace karst
