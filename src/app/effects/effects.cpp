#include "app/effects/effects.hpp"

#include "core/color.hpp"
#include "voxel/pose.hpp"

namespace karst {
namespace {

constexpr double flash_seconds = 0.45, flare_light_metres = 64;
constexpr Color plain_flare{255, 120, 70};

}  // namespace

void Effects::blast(const Sphere& sphere, Vec3 outwards) {
    particles_.burst(world_.chunks().resident(), sphere, outwards);
    last_blast_ = sphere;
    since_blast_ = 0;
}

FlareThrow Effects::aim_flare(Vec3 from, Vec3 direction, Material held) const {
    const MaterialInfo& material = world_.materials()[held];
    return ParticleSystem::aim_flare(
        world_.chunks().resident(), from, direction,
        material.emits() ? color_of_light(material.emit) : plain_flare);
}

void Effects::advance(double seconds, Vec3 eye, bool eye_is_loaded, const Atmosphere& air) {
    particles_.advance(world_.chunks().resident(), seconds, eye);
    since_blast_ += seconds;
    Lighting& lighting = world_.lighting();
    if (!particles_.debris().empty())
        at_blast_ = lighting.peek(voxel_at(last_blast_.centre), false).value_or(at_blast_);
    if (const std::optional<Light> levels = lighting.peek(voxel_at(eye), eye_is_loaded)) {
        // An eye in the edge of a voxel of smooth rock reads no light, and keeps its goal.
        if (!eye_ ||
            !world_.materials()[world_.chunks().resident().at(voxel_at(eye))].stops_light())
            goal_ = EyeAdaptation::settled(*levels, air, world_.simulation().hour());
        if (!eye_) eye_ = goal_;
    }
    if (eye_) eye_->approach(goal_, seconds);
}

EyeAdaptation Effects::settled_eye(const Frame& frame) {
    at_camera_ = world_.lighting().peek(voxel_at(frame.cameras[0].eye), false).value_or(at_camera_);
    return EyeAdaptation::settled(at_camera_, frame.atmosphere, frame.hour);
}

void Effects::add_to(Frame& frame, Material held, Vec3 hand, std::vector<Glow>& glows) const {
    const auto dimmed = static_cast<float>(1 / frame.eye.exposure);
    if (const MaterialInfo& material = world_.materials()[held]; material.emits()) {
        frame.lights.emplace_back(world_.chunks().resident(), hand,
                                  to_linear(color_of_light(material.emit)) * 1.8F * dimmed);
    }
    const auto fading = static_cast<float>(std::max(1 - since_blast_ / flash_seconds, 0.0));
    const glm::vec3 flash = glm::vec3(14, 7, 2.5) * fading * fading;
    if (fading > 0)
        frame.lights.emplace_back(world_.chunks().resident(), last_blast_.centre, flash);
    for (const Particle& flare : particles_.flares()) {
        const glm::vec3 color =
            to_linear(flare.color) * static_cast<float>(std::min(flare.life / 3, 1.0));
        const double away = glm::distance(flare.position, frame.cameras[0].eye);
        if (away > frame.reach) continue;
        // Larger from afar, or it would mark nothing.
        frame.box_instances.push_back(tumbled(flare.position, std::max(flare.size, away * 0.005),
                                              flare.rotation, (color * 4.F + 0.3F) * dimmed));
        if (away > flare_light_metres) continue;
        // From a little above, so that one that lies on a floor lights it.
        const Vec3 raised = flare.position + Vec3(0, 0.3, 0);
        glows.push_back(
            {world_.materials()[world_.chunks().resident().at(voxel_at(raised))].stops_light()
                 ? flare.position
                 : raised,
             color * 5.F});
    }
    const glm::vec3 light = light_among(at_blast_, frame.atmosphere, frame.hour) + flash * 0.3F +
                            (frame.atmosphere.lamp ? 0.4F : 0);
    for (const Particle& box_instance : particles_.debris()) {
        frame.box_instances.push_back(
            tumbled(box_instance.position, box_instance.size * std::min(box_instance.life * 2, 1.0),
                    box_instance.rotation, to_linear(box_instance.color) * light));
    }
}

}  // namespace karst
