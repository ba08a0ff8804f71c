// What a headset and its controllers report, free of OpenXR's types.
#pragma once
#include <array>
#include <optional>

#include "voxel/pose.hpp"

namespace karst {

/// A controller that is asleep has no pose, and nothing on it is pressed.
struct Hand {
    std::optional<Pose> aim;
    glm::dvec2 stick{};  ///< Right and forwards, each -1 to 1.
    bool has_stick = false;
    bool stick_pressed = false, trigger = false, squeeze = false;
    bool lower_button = false, upper_button = false;

    [[nodiscard]] bool is_awake() const { return aim || has_stick; }
};

struct Eye {
    Pose pose;
    double left = -1, right = 1, bottom = -1, top = 1;  ///< Tangents of the angles to the edges.
};

/// In the room's space, as predicted for when the frame will show.
struct Tracking {
    std::optional<Pose> head;  ///< Unset while tracking is lost.
    std::array<Eye, 2> eyes;   ///< Left, then right, as are the hands.
    std::array<Hand, 2> hands;
    /// The game has the focus, and the head's place is measured, not guessed.
    bool is_attended = true;
    bool has_floor = true;   ///< Whether the floor is at y = 0.
    bool recentred = false;  ///< The room's space has just been moved.
};

}  // namespace karst
