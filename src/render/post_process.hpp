// The images of an HDR frame, and the filters that draw one from others. Both back ends follow
// this.
#pragma once
#include <glm/common.hpp>
#include <glm/vec2.hpp>

#include "render/pipelines.hpp"

namespace karst {

/// All hold four half floats: light with its exposure, and as alpha the nearness of
/// shaders/screen.glsl. The first two are copies of the scene, before and after what is
/// translucent.
namespace post_image {
inline constexpr std::size_t bloom_levels = 6;
inline constexpr std::size_t opaque = 0, scene = 1, shafts = 2, contacts = 3, first_shrunk = 4,
                             first_grown = first_shrunk + bloom_levels,
                             count = first_grown + bloom_levels - 1;

/// Of one of them, in a frame of that size.
[[nodiscard]] constexpr glm::uvec2 size_of(std::size_t image, glm::uvec2 frame) {
    const std::size_t halvings = image < shafts         ? 0
                                 : image < first_shrunk ? 1
                                                        : (image - first_shrunk) % bloom_levels + 1;
    return {std::max(frame.x >> halvings, 1U), std::max(frame.y >> halvings, 1U)};
}
}  // namespace post_image

enum class Filter : std::uint8_t {
    light_shafts,
    contact_shadows,
    bloom_start,
    bloom_shrink,
    bloom_grow
};
inline constexpr auto filter_shadings = std::to_array<Shading>({
    {"screen", "light_shafts", DrawStyle::replacing},
    {"screen", "contact_shadows", DrawStyle::replacing},
    {"screen", "bloom_start", DrawStyle::replacing},
    {"screen", "bloom_shrink", DrawStyle::replacing},
    {"screen", "bloom_grow", DrawStyle::replacing},
});

/// The images that a shader reads, from first_image on. One that is left out is `opaque`.
using FilterInputs = std::array<std::size_t, 4>;

struct FilterStep {
    Filter filter;
    FilterInputs inputs;
};

/// What draws one of the images from `shafts` on.
[[nodiscard]] constexpr FilterStep step_for(std::size_t image) {
    using namespace post_image;
    if (image <= first_shrunk) return {static_cast<Filter>(image - shafts), {scene}};
    if (image < first_grown) return {Filter::bloom_shrink, {image - 1}};
    const std::size_t own_size = image - bloom_levels;
    return {Filter::bloom_grow, {own_size, image + 1 < count ? image + 1 : own_size + 1}};
}

inline constexpr Shading tone_map_shading{"screen", "tone_map", DrawStyle::replacing};
inline constexpr FilterInputs tone_map_inputs = {post_image::scene, post_image::shafts,
                                                 post_image::first_grown, post_image::contacts};

}  // namespace karst
