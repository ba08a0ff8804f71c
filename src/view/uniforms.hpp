#pragma once
#include "view/frame.hpp"

namespace karst {

/// As `Frame` in shaders/frame.glsl. Positions are relative to a base near the eye, so that floats
/// are as fine at the edge of the world as at its middle.
struct alignas(16) Uniforms {
    /// Seconds after which the shaders' time starts again, as a float would grow too coarse.
    static constexpr double time_loop = 1024;

    Uniforms() = default;
    Uniforms(const Frame& frame, VoxelPos base_voxel, unsigned height_in_pixels);

    /// Says where the shadows of the next cascade lie, in a map so many texels a side.
    void add_cascade(const SunView& view, std::uint32_t side);
    /// Those for drawing the shadows in a view.
    [[nodiscard]] Uniforms casting(const SunView& view) const;

    std::array<glm::mat4, 2> to_clip{}, from_clip{};
    std::array<glm::vec4, 2> eye{};
    glm::ivec4 base;
    glm::vec4 towards_light{}, direct{}, ambient{}, zenith{}, horizon{};
    glm::vec4 extinction{};
    glm::vec4 lamp_position{}, lamp_aim{};
    glm::vec4 highlight{}, brush_centre{}, brush_size{};
    glm::vec4 sun{}, sea{}, viewer{}, wind{};
    std::array<glm::mat4, Cascades::radii.size()> to_shadow{};
    glm::vec4 shadow_texels{};
    std::array<glm::vec4, MovingLight::limit> flare_positions{}, flare_colors{}, flare_corners{};
    glm::vec4 glare{};
    float reach, pixel_angle, seconds, wireframe;
    float has_sky, submerged, focus, exposure;
    float is_daylit, daylight_at_eye;
    std::int32_t flare_count;
    float blackout;
    float vignette, detail, cascades = 0, is_casting = 0, clouds;
};

}  // namespace karst
