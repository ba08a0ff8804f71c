#pragma once
#include <array>
#include <vector>

#include "scene/mesh_change.hpp"
#include "view/camera.hpp"

namespace karst {

/// A box round the viewer, as the sun sees it.
struct SunView {
    Vec3 centre{};
    glm::dmat3 axes{1};  ///< Columns: right, up and towards the light.
    double radius = 0;   ///< Metres to its sides; 0 until it has been drawn.

    /// Metres along the light. Mountains a long way sunwards shade even the smallest box.
    [[nodiscard]] double ahead() const { return radius + 1500; }
    [[nodiscard]] double behind() const { return radius; }
    /// From offsets to the centre to clip space, with depth 1 towards the light.
    [[nodiscard]] glm::dmat4 projection() const;
    [[nodiscard]] bool may_see(Vec3 low, Vec3 high) const;
};

/// Cached cascaded shadow maps: decides when each of the sun's cascades is drawn again. Each keeps
/// its picture while it can, turns about the viewer and moves by whole texels, so shadows hold
/// still. It calls no Vulkan.
class Cascades {
public:
    static constexpr std::array<double, 4> radii = {44, 280, 2200, 9000};

    /// For maps of so many texels a side.
    explicit Cascades(int side) : side_(side) {}

    void note(std::span<const MeshChange> changes);
    /// Moves some of the first `count` and returns which: those that are of no use as they are, and
    /// of the others that are out of date the most overdue, or with `all` every one.
    [[nodiscard]] std::vector<std::size_t> advance(Vec3 eye, Vec3 towards_light, std::size_t count,
                                                   bool all);
    [[nodiscard]] const SunView& view(std::size_t index) const { return views_[index]; }

private:
    void move(std::size_t index, Vec3 eye, Vec3 towards_light);

    int side_;
    std::array<SunView, radii.size()> views_;
    std::array<bool, radii.size()> is_stale_{};
    std::array<int, radii.size()> waited_{};  ///< Frames for which each has been out of date.
};

/// The layers of the shadow map: the sun's cascades, and then the head lamp's.
inline constexpr std::size_t lamp_layer = Cascades::radii.size(), shadow_layers = lamp_layer + 1;
/// Those that a renderer needs. The short shaders read only the first.
constexpr std::uint32_t shadow_layers_for(bool is_standalone) {
    return is_standalone ? 1 : shadow_layers;
}

}  // namespace karst
