#include "app/loading_screen.hpp"

#include "app/effects/boxes.hpp"

namespace karst {

Frame LoadingScreen::frame(std::vector<Camera> cameras) {
    constexpr double distance = 2, height = 0.14;  // Metres.
    if (letters_.empty()) {
        const Pose eye{cameras[0].eye, glm::quat_cast(cameras[0].axes)};
        const Pose board = Pose::looking(eye.position, {eye.look().yaw, 0});
        add_letters(letters_, line_, board, {0, 0.5, -distance / height}, height, glm::vec3(1));
    }
    Frame frame{.cameras = std::move(cameras), .reach = 2 * distance, .cascades = 0, .passes = {}};
    frame.atmosphere.lamp = false;
    frame.props = letters_;
    frame.blackout = 1;
    return frame;
}

}  // namespace karst
