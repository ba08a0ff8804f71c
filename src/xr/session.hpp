#pragma once
#include "render/vulkan/render_pass.hpp"
#include "view/quality.hpp"
#include "xr/controllers.hpp"
#include "xr/eye_images.hpp"

namespace karst {

/// An OpenXR session: its life cycle, its frames and its input. For the main thread.
class Session {
public:
    /// One frame, from `begin_frame` to `end_frame`.
    struct FrameTiming {
        Tracking tracking;
        double seconds;  ///< Since the frame before.
        double period;   ///< Seconds between the display's frames, however slowly the runtime paces
                         ///< ours.
        bool should_render;
    };

    /// Both must outlive this, and the GPU must have been made as the runtime steers.
    Session(const Runtime& runtime, const Gpu& gpu);
    ~Session() { gpu_.wait_idle(); }
    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;

    /// For a renderer that draws into `acquire`'s targets.
    [[nodiscard]] PassOptions pass_options() const {
        return {.format = format_, .views = 2, .keeps_depth = depth_.has_value()};
    }

    /// Whether the targets can be copied from.
    [[nodiscard]] bool can_mirror() const { return can_mirror_; }

    /// Follows the runtime's events. Returns false once the session is over.
    [[nodiscard]] bool poll();
    /// Asks the runtime to wind the session down.
    void leave();
    /// It is not while the headset is off, and there are no frames then.
    [[nodiscard]] bool is_running() const { return running_; }
    /// It is not while the runtime shows something of its own.
    [[nodiscard]] bool is_focused() const { return state_ == XR_SESSION_STATE_FOCUSED; }

    /// Waits for the runtime's pace.
    [[nodiscard]] FrameTiming begin_frame();
    /// At most once a frame. Only `scale` of each side of the images, 0 to 1, is drawn and shown.
    [[nodiscard]] Target acquire(double scale);
    /// Shows what was acquired, or else nothing.
    void end_frame();

    [[nodiscard]] const Controllers& controllers() const { return controllers_; }

private:
    [[nodiscard]] Owned<XrSpace> make_space(XrReferenceSpaceType type) const;
    void enter(XrSessionState state);
    /// The runtime's image, or once it has failed to give or take one, an image of our own.
    [[nodiscard]] VkImageView acquire_depth();
    /// Depth only helps the runtime to reproject, so play goes on without.
    void give_up_depth(const Error& why);

    const Runtime& runtime_;
    const Gpu& gpu_;
    Owned<XrSession> handle_;
    XrReferenceSpaceType room_type_;
    Owned<XrSpace> room_, head_;
    Controllers controllers_;
    VkFormat format_ = VK_FORMAT_UNDEFINED;
    VkExtent2D extent_{};
    std::optional<EyeImages> color_, depth_;
    GpuImage spare_depth_;
    bool submits_depth_ = false, can_mirror_ = true;
    DisplayPeriod period_;
    double hertz_ = 0;
    std::uint64_t frames_ = 0;

    XrSessionState state_ = XR_SESSION_STATE_UNKNOWN;
    bool running_ = false, leaving_ = false, was_measured_ = false;
    int frames_to_find_stage_ = 200;
    XrTime time_ = 0;  ///< When the frame in hand will show.
    std::optional<XrTime> recentre_at_;
    std::array<XrView, 2> views_{};
    std::optional<VkExtent2D> area_;  ///< Set while images are acquired.
};

}  // namespace karst
