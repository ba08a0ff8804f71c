#pragma once
#include <optional>
#include <vector>

#include "core/atmosphere.hpp"
#include "render/camera.hpp"
#include "render/daylight.hpp"
#include "world/world.hpp"

struct ImDrawData;

namespace karst {

/// What one frame shows.
struct Frame {
    std::vector<Camera> cameras;  ///< One for each view of the pass.
    std::vector<Camera> culling;  ///< If not empty, these decide what is drawn instead.
    double reach = 256;           ///< Metres, at which fog hides everything.
    double hour = default_hour;
    double seconds = 0;  ///< Moves clouds and water.
    Atmosphere atmosphere;
    std::optional<Color> liquid;  ///< Round the eye.
    std::optional<double> focus;  ///< Metres; if set, what is nearer or further is blurred.
    std::optional<VoxelPos> highlight;
    std::optional<Region> brush;
    bool wireframe = false;
    const ImDrawData* panels = nullptr;
};

/// A frame with the world's atmosphere, and with the liquid that the camera is in.
[[nodiscard]] Frame frame_in(const World& world, const Camera& camera);

/// As `Frame` in shaders/frame.glsl. Positions are relative to a base near the eye, so that floats
/// are as fine at the edge of the world as at its middle.
struct Uniforms {
    Uniforms(const Frame& frame, VoxelPos base_voxel, unsigned height_in_pixels);

    std::array<glm::mat4, 2> to_clip{}, from_clip{};
    std::array<glm::vec4, 2> eye{};
    glm::ivec4 base;
    glm::vec4 towards_light{}, direct{}, ambient{}, zenith{}, horizon{};
    glm::vec4 extinction{};
    glm::vec4 lamp_place{}, lamp_aim{};
    glm::vec4 highlight{}, brush_centre{}, brush_size{};
    float reach, pixel_angle, seconds, wireframe;
    float has_sky, submerged, focus, unused = 0;
};

}  // namespace karst
