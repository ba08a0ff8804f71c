#include "app/loading_screen.hpp"

#include "app/effects/boxes.hpp"

namespace karst {

Frame LoadingScreen::frame(std::vector<Camera> cameras) {
    constexpr double distance = 2, height = 0.14;  // Metres.
    if (letters_.empty()) {
        const Pose eye{cameras[0].eye, glm::quat_cast(cameras[0].axes)};
        const Pose board = Pose::looking(eye.position, {eye.look().yaw, 0});
        for (const glm::vec4& r : line_.rectangles)
            letters_.push_back(box_at(
                board,
                Vec3((r.x + r.z - line_.width) / 2, 0.5 - (r.y + r.w) / 2, -distance / height) *
                    height,
                Vec3(r.z - r.x, r.w - r.y, 0.002) * height, glm::vec3(1)));
    }
    Frame frame{.cameras = std::move(cameras), .reach = 2 * distance, .cascades = 0, .passes = {}};
    frame.atmosphere.lamp = false;
    frame.props = letters_;
    frame.blackout = 1;
    return frame;
}

}  // namespace karst
