#pragma once
#include "app/effects/boxes.hpp"
#include "app/effects/glows.hpp"
#include "game/particles.hpp"

namespace karst {

/// What a frame shows beyond the world itself: debris, moving lights, and the eye's adaptation.
class Effects {
public:
    /// `world` must outlive this.
    explicit Effects(const World& world) : world_(world) {}

    /// Before the sphere is dug.
    void blast(const Sphere& sphere, Vec3 outwards);
    /// It shines like `held` if that emits light.
    [[nodiscard]] FlareThrow aim_flare(Vec3 from, Vec3 direction, Material held) const;
    void add_flare(const FlareThrow& flare, Vec3 eye) { particles_.add_flare(flare, eye); }
    [[nodiscard]] EyeAdaptation eye() const { return eye_.value_or(EyeAdaptation{}); }
    [[nodiscard]] double daylight() const { return eye().daylight; }
    /// As after a long time at the frame's camera and hour, or where that was last known.
    [[nodiscard]] EyeAdaptation settled_eye(const Frame& frame);

    /// `eye_is_loaded` says that finding the light there would generate no terrain.
    void advance(double seconds, Vec3 eye, bool eye_is_loaded, const Atmosphere& air);
    /// `held` lights the way from `hand` if it emits light. The flares' light goes to `glows`.
    void add_to(Frame& frame, Material held, Vec3 hand, std::vector<Glow>& glows) const;

private:
    const World& world_;
    ParticleSystem particles_;
    std::optional<EyeAdaptation> eye_;  ///< Unset until the light at the eye is known.
    EyeAdaptation goal_;
    Sphere last_blast_{};
    double since_blast_ = 1e9;  ///< Seconds.
    Light at_blast_{}, at_camera_{0, 0, 0, max_light};
};

}  // namespace karst
