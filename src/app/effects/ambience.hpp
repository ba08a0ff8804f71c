#pragma once
#include "app/effects/spray.hpp"
#include "app/effects/sun_bounce.hpp"
#include "app/effects/wildlife.hpp"

namespace karst {

/// What a frame shows of the eye's surroundings that is no part of the world: creatures, spray,
/// where the rain falls, and the sun's bounce. It surveys them a little at a time.
class Ambience {
public:
    /// `world` must outlive this.
    explicit Ambience(const World& world) : world_(world) {}

    /// It never waits. The frame needs its cameras, time and eye. The bounce goes to `glows`.
    void add_to(Frame& frame, std::vector<Glow>& glows) { add(frame, glows, false); }
    /// The same as after a long time there, for a photograph. It may load terrain.
    void add_settled_to(Frame& frame, std::vector<Glow>& glows) { add(frame, glows, true); }

private:
    void add(Frame& frame, std::vector<Glow>& glows, bool settles);

    const World& world_;
    Wildlife wildlife_;
    Spray spray_;
    SunBounce bounce_;
    std::shared_ptr<const RainShelter> shelter_;
    double last_seconds_ = 0;  ///< As Frame::seconds.
    int turn_ = 0;             ///< Frames, which take the surveys in turn.
};

}  // namespace karst
