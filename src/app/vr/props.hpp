#pragma once
#include "view/world_frame.hpp"
#include "voxel/pose.hpp"

namespace karst {

/// Adds to a frame the things that a tracked player holds and points with. They shine a little by
/// themselves, so that they can be found in the dark. Poses are in the world's space.
class Props {
public:
    /// Both must outlive this.
    /// `size` is the player's, over a person's.
    Props(const World& world, Frame& frame, double size)
        : world_(world), frame_(frame), size_(size) {}

    /// It points along the pose, and may carry a sample of a material.
    void controller(const Pose& aim, bool pulled, std::optional<Material> sample) const;
    /// A row of lights on the front of a controller. The numbers are as HuntPresenter gives them.
    void detector(const Pose& aim, double signal, double flash, Color color) const;
    void torch(const Pose& aim) const;
    void beam(Vec3 from, Vec3 to) const { rod(from, to, 0.003, {0.9, 0.8, 0.5}); }
    void arc(std::span<const Vec3> points, std::optional<Vec3> landing) const;

private:
    void box(const Pose& pose, Vec3 centre, Vec3 size, glm::vec3 color) const;
    void rod(Vec3 from, Vec3 to, double width, glm::vec3 color) const;

    const World& world_;
    Frame& frame_;
    double size_;
};

}  // namespace karst
