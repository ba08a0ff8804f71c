#pragma once
#include "app/effects/glows.hpp"
#include "app/effects/hunt_story.hpp"
#include "app/effects/soundscape.hpp"
#include "game/hunt.hpp"

namespace karst {

/// The treasure hunt as a player meets it: chests, the detector, and the celebration of a find and
/// of the goal. The world must outlive it, and keep its recipe meanwhile.
class HuntPresenter {
public:
    /// What the hands are to feel.
    struct HapticPulse {
        float strength;  ///< 0 to 1.
        double seconds;
    };

    explicit HuntPresenter(World& world)
        : world_(world), hunt_(world), score_(world.simulation().finds().size()) {}

    bool detector_is_on = true;

    /// `hands` are tracked ones, and `clock` is the frame's.
    void advance(double seconds, double clock, const Body& body, std::span<const Vec3> hands,
                 bool may_collect, Soundscape& sounds);
    void add_to(Frame& frame, std::vector<Glow>& glows) const;

    /// What a chest that the last advance saw opened had to tell, or nothing.
    [[nodiscard]] const std::string& news() const { return news_; }
    /// The party has one from its first find on.
    [[nodiscard]] bool has_lantern() const { return score_ > 0; }
    /// Whether the world has any treasure.
    [[nodiscard]] bool is_on() const { return !world_.recipe().treasure_kinds.empty(); }
    /// Like "3 of 10".
    [[nodiscard]] std::string score() const;
    [[nodiscard]] bool is_celebrating() const { return clock_ < celebrating_until_; }
    /// From 0 at the edge of the detector's range to 1 on top of treasure. Unset if it is off or
    /// hears none.
    [[nodiscard]] std::optional<double> signal() const;
    /// 1 at a pulse, and then fading.
    [[nodiscard]] double flash() const { return signal() ? std::exp(-hunt_.since_pulse() * 9) : 0; }
    /// From blue through green to gold as the signal grows.
    [[nodiscard]] Color signal_color() const;
    /// As of the last advance.
    [[nodiscard]] const std::optional<HapticPulse>& buzz() const { return buzz_; }

private:
    void celebrate(const Pose& head, Soundscape& sounds);

    World& world_;
    Hunt hunt_;
    std::size_t score_;
    HuntStory story_;
    std::string news_;
    std::vector<Burst> bursts_;
    std::optional<HapticPulse> buzz_;
    double clock_ = 0, celebrating_until_ = 0;
};

}  // namespace karst
