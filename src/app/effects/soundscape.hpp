#pragma once
#include <utility>

#include "physics/body.hpp"
#include "sound/mixer.hpp"
#include "voxel/random.hpp"
#include "world/world.hpp"

namespace karst {

/// Decides what is to be heard in a world, which must outlive it.
class Soundscape {
public:
    explicit Soundscape(const World& world) : world_(world) {}

    void add(const Cue& cue);
    void add_edit(const Edit& edit);
    void add_footfall(Vec3 feet);
    /// The body's own steps, running water, and drips from the roof. `daylight` is that at the
    /// head, 0 to 1.
    void advance(double seconds, const Body& body, const Pose& head, double daylight);

    /// As for a Talker, by the rock and water between there and the listener.
    [[nodiscard]] double clearness_from(Vec3 source) const;
    [[nodiscard]] const Listener& listener() const { return listener_; }
    [[nodiscard]] std::vector<Cue> take_cues() { return std::exchange(cues_, {}); }

private:
    void drip();
    /// Looks at a few more of the columns round the listener for water that runs or falls.
    void listen_for_water();
    void add_water();
    /// Looks for the wall in one more direction.
    void sound_out_room();

    const World& world_;
    Listener listener_;
    std::vector<Cue> cues_;
    Random random_{2};
    std::optional<Body> last_;
    std::array<double, 26> wall_metres_{};  ///< Towards each neighbour of a voxel.
    std::size_t soundings_ = 0;
    double stride_ = 0;      ///< Metres since the last step.
    double until_drip_ = 1;  ///< Seconds.
    /// The nearest of each that has been found since they last sounded.
    std::optional<Vec3> stream_, waterfall_;
    double until_water_ = 0;  ///< Seconds.
};

}  // namespace karst
