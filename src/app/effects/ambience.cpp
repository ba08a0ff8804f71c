#include "app/effects/ambience.hpp"

#include <utility>

#include "app/effects/rain_shelter.hpp"
#include "core/profiler.hpp"

namespace karst {

void Ambience::add(Frame& frame, std::vector<Glow>& glows, bool settles) {
    const ProfileZone zone("ambience");
    constexpr int frames_a_round = 12, cells_a_frame = 3;
    const ChunkSource& terrain =
        settles ? static_cast<const ChunkSource&>(world_) : world_.chunks().resident();
    const LightProbe light_at = [&](VoxelPos p) -> std::optional<Light> {
        if (!world_box.contains(p)) return Light{};
        return settles ? world_.lighting().at(p) : world_.lighting().peek(p, false);
    };
    const Vec3 eye = frame.cameras[0].eye;
    turn_ = (turn_ + 1) % frames_a_round;

    if (rain_in(frame.atmosphere, frame.hour) == 0 || frame.liquid) {
        shelter_ = nullptr;
    } else if (settles || turn_ == 0 || !shelter_) {
        if (auto found = shelter_round(terrain, eye, light_at)) shelter_ = std::move(found);
    }
    frame.shelter = shelter_;

    if (!frame.atmosphere.sky || frame.eye.daylight > 0.9 || frame.eye.daylight < 0.002) {
        bounce_.clear();
    } else if (settles || turn_ == frames_a_round / 2) {
        bounce_.survey(terrain, eye, daylight_in(frame.atmosphere, frame.hour), light_at);
    }
    bounce_.advance(
        settles ? 60
                : std::max(frame.seconds - std::exchange(last_seconds_, frame.seconds), 1 / 240.0));
    bounce_.add_to(glows);

    wildlife_.survey(terrain, eye, frame.atmosphere.life, light_at,
                     settles ? Wildlife::cells_in_reach : cells_a_frame);
    wildlife_.add_to(frame);

    spray_.survey(terrain, eye, light_at, settles ? Spray::chunks_in_reach : 1);
    spray_.add_to(frame);
}

}  // namespace karst
