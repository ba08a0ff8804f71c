#pragma once
#include "view/frame.hpp"

namespace karst {

/// What a frame is drawn into.
struct FrameTarget {
    unsigned height = 1;  ///< Pixels.
    glm::vec2 drawn{1};   ///< The part of its images' width and height that is used.
    unsigned samples = 1;
    bool is_hdr = false;  ///< Else each shader maps its own tones, and no pass reads the picture.
    bool is_standalone = false;  ///< Its shaders have one cascade of shadows, and no mist.
};

/// As `Frame` in shaders/frame.glsl. Positions are relative to a base near the eye, so that floats
/// are as fine at the edge of the world as at its middle.
struct alignas(16) Uniforms {
    /// Seconds after which the shaders' time starts again, as a float would grow too coarse.
    static constexpr double time_loop = 1024;

    /// As a camera at the head lamp, which sees all that this lights brightly.
    [[nodiscard]] static Camera lamp_of(const Camera& head);

    Uniforms() = default;
    Uniforms(const Frame& frame, VoxelPos base_voxel, const FrameTarget& target);

    /// Says where the shadows of the next cascade lie, in a map so many texels a side.
    void add_cascade(const SunView& view, std::uint32_t side);
    /// Those for drawing the shadows in a view.
    [[nodiscard]] Uniforms casting(const SunView& view) const;
    /// Says that the head lamp has a shadow map, and returns those for drawing it.
    [[nodiscard]] Uniforms add_lamp_shadows(const Camera& lamp);

    std::array<glm::mat4, 2> to_clip{}, from_clip{};
    std::array<glm::vec4, 2> eye{};
    glm::ivec4 base;
    glm::vec4 towards_light{}, direct{}, ambient{}, zenith{}, horizon{};
    glm::vec4 extinction{};
    glm::vec4 lamp_position{}, lamp_aim{};
    glm::vec4 highlight{}, brush_centre{}, brush_size{};
    glm::vec4 sun{}, sea{}, viewer{}, wind{};
    std::array<glm::mat4, shadow_layers> to_shadow{};
    glm::vec4 shadow_texels{};
    std::array<glm::vec4, MovingLight::limit> flare_positions{}, flare_colors{}, flare_corners{};
    glm::vec4 glare{}, mist{}, weather{}, shelter_corner{}, drawn_part{};
    float reach, pixel_angle, seconds, wireframe;
    float has_sky, submerged, focus, exposure;
    float is_daylit, daylight_at_eye;
    std::int32_t flare_count;
    float blackout;
    float vignette, detail, cascades = 0, is_casting = 0, clouds;
    float is_hdr, samples;
    std::uint32_t passes;
};

}  // namespace karst
