// Monado, with a headset and two Index controllers that a test moves, on an X server of the test's
// own.
#pragma once
#include "core/image.hpp"
#include "support/process.hpp"
#include "voxel/pose.hpp"

namespace karst {

class Headset {
public:
    /// The packet that Monado's remote driver reads, version "mndrmt3".
    struct State {
        struct DevicePose {
            std::array<float, 4> turn{0, 0, 0, 1};
            std::array<float, 3> at{};

            void set(const Pose& pose);
        };
        struct View {
            std::array<float, 4> angles{};  ///< Radians to the left, right, top and bottom.
            DevicePose position;            ///< From the head.
            std::uint32_t unused = 0;
        };
        struct Controller {
            DevicePose position;
            std::array<float, 11> motion_and_fingers{};
            float trigger = 0, squeeze = 0, squeeze_force = 0;
            std::array<float, 2> stick{};
            std::array<float, 3> trackpad{};
            bool tracks_fingers = false, awake = true;
            std::array<bool, 2> system{}, a{}, b{}, trigger_click{},
                stick_click{};  ///< Pressed, then touched.
            std::array<bool, 4> unused{};
        };

        std::array<char, 8> version{"mndrmt3"};
        std::array<View, 2> views;
        DevicePose head{.at = {0, 1.6F, 0}};
        bool has_views = false;
        Controller left{{.at = {-0.3F, 0.9F, 0}}}, right{{.at = {0.2F, 1.3F, -0.3F}}};
    };
    static_assert(sizeof(State) == 376);

    /// Why there can be none here, or else empty.
    [[nodiscard]] static std::string missing();

    /// With `shows`, Monado's compositor draws both eyes side by side on the screen.
    Headset(const TempFolder& folder, bool shows);
    ~Headset();
    Headset(const Headset&) = delete;
    Headset& operator=(const Headset&) = delete;

    /// To run a program against this runtime.
    [[nodiscard]] Launch launch(std::vector<std::string> words) const;
    void send() const;
    [[nodiscard]] Image screen() const;
    void kill_runtime() { service_.reset(); }

    State state;

private:
    const TempFolder& folder_;
    std::vector<std::string> environment_;
    std::optional<Process> server_, service_;
    int socket_ = -1;
};

}  // namespace karst
