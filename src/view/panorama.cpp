#include "view/panorama.hpp"

#include <glm/common.hpp>
#include <glm/matrix.hpp>

namespace karst {
namespace {

/// The faces overlap and are blended, since bloom and reflections differ a little between them.
constexpr double face_tangent = 1.2;

/// `at` runs from 0 to 1 each way.
glm::vec3 bilinear(const Image& image, glm::dvec2 at) {
    const glm::dvec2 texel = glm::clamp(at * (1.0 * image.width) - 0.5, 0.0, image.width - 1.001);
    const glm::ivec2 low(texel);
    const glm::vec2 within(glm::fract(texel));
    const auto color = [&](int dx, int dy) {
        const Color c = image.at(low.x + dx, low.y + dy);
        return glm::vec3(c.r, c.g, c.b);
    };
    return glm::mix(glm::mix(color(0, 0), color(1, 0), within.x),
                    glm::mix(color(0, 1), color(1, 1), within.x), within.y);
}

}  // namespace

Image draw_panorama(const Viewpoint& from, int width, int height,
                    const std::function<Image(const Camera&, std::uint32_t side)>& draw) {
    // As fine in its middle as the panorama is at its equator.
    const auto side = static_cast<std::uint32_t>(std::max(width * face_tangent / 3.14, 2.0));
    std::vector<std::pair<glm::dmat3, Image>> faces;
    for (const YawPitch look : {YawPitch{0, 0}, {90, 0}, {180, 0}, {270, 0}, {0, 90}, {0, -90}}) {
        const Camera camera = Camera::looking(from.eye, {from.look.yaw + look.yaw, look.pitch},
                                              2 * glm::degrees(std::atan(face_tangent)), 1);
        faces.emplace_back(glm::transpose(camera.axes), draw(camera, side));
    }
    Image panorama(width, height);
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) {
            const Vec3 direction = YawPitch{from.look.yaw + (x + 0.5) / width * 360 - 180,
                                            90 - (y + 0.5) / height * 180}
                                       .forward();
            glm::vec4 sum(0);
            for (const auto& [to_camera, image] : faces) {
                const Vec3 seen = to_camera * direction;
                const double margin = face_tangent - std::max(std::abs(seen.x), std::abs(seen.y)) /
                                                         std::max(-seen.z, 1e-9);
                if (margin > 0)
                    sum += glm::vec4(bilinear(image, glm::dvec2(-seen.x, seen.y) /
                                                             (2 * face_tangent * seen.z) +
                                                         0.5),
                                     1) *
                           static_cast<float>(margin);
            }
            const glm::vec<3, std::uint8_t> color(glm::vec3(sum) / sum.a + 0.5F);
            panorama.at(x, y) = {color.r, color.g, color.b};
        }
    }
    return panorama;
}

}  // namespace karst
