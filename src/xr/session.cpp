#include "xr/session.hpp"

#include <algorithm>
#include <limits>

#include "core/error.hpp"
#include "view/camera.hpp"
#include "xr/spaces.hpp"

namespace karst {
namespace {

constexpr XrViewConfigurationType stereo = XR_VIEW_CONFIGURATION_TYPE_PRIMARY_STEREO;

Owned<XrSession> make_session(const Runtime& runtime, const Gpu& gpu) {
    const XrGraphicsBindingVulkan2KHR binding{XR_TYPE_GRAPHICS_BINDING_VULKAN2_KHR,
                                              nullptr,
                                              gpu.instance(),
                                              gpu.physical(),
                                              gpu.device(),
                                              gpu.queue_family(),
                                              0};
    const XrSessionCreateInfo info{XR_TYPE_SESSION_CREATE_INFO, &binding, 0, runtime.system()};
    XrSession session{};
    check(xrCreateSession(runtime.instance(), &info, &session), "xrCreateSession");
    return {session, xrDestroySession};
}

/// The stage has its floor at y = 0. Every runtime has a local space, which does not.
XrReferenceSpaceType best_room(XrSession session) {
    const auto offered = enumerate_xr("xrEnumerateReferenceSpaces", XrReferenceSpaceType{},
                                      xrEnumerateReferenceSpaces, session);
    return std::ranges::count(offered, XR_REFERENCE_SPACE_TYPE_STAGE) > 0
               ? XR_REFERENCE_SPACE_TYPE_STAGE
               : XR_REFERENCE_SPACE_TYPE_LOCAL;
}

}  // namespace

Session::Session(const Runtime& runtime, const Gpu& gpu)
    : runtime_(runtime),
      gpu_(gpu),
      handle_(make_session(runtime, gpu)),
      room_type_(best_room(handle_)),
      room_(make_space(room_type_)),
      head_(make_space(XR_REFERENCE_SPACE_TYPE_VIEW)),
      controllers_(runtime.instance(), handle_) {
    for (const XrViewConfigurationView& view : enumerate_xr(
             "xrEnumerateViewConfigurationViews",
             XrViewConfigurationView{XR_TYPE_VIEW_CONFIGURATION_VIEW},
             xrEnumerateViewConfigurationViews, runtime.instance(), runtime.system(), stereo))
        extent_ = {std::max(extent_.width, view.recommendedImageRectWidth),
                   std::max(extent_.height, view.recommendedImageRectHeight)};

    const auto formats = enumerate_xr("xrEnumerateSwapchainFormats", std::int64_t{},
                                      xrEnumerateSwapchainFormats, XrSession{handle_});
    const auto srgb = std::ranges::find_if(formats, [](std::int64_t f) {
        return f == VK_FORMAT_R8G8B8A8_SRGB || f == VK_FORMAT_B8G8R8A8_SRGB;
    });
    if (srgb == formats.end())
        throw Error({}, "the OpenXR runtime offers no 8-bit sRGB format",
                    "update it, and the GPU's driver");
    format_ = static_cast<VkFormat>(*srgb);
    try {
        color_.emplace(
            handle_, gpu, format_, extent_,
            XR_SWAPCHAIN_USAGE_COLOR_ATTACHMENT_BIT | XR_SWAPCHAIN_USAGE_TRANSFER_SRC_BIT);
    } catch (const Error&) {
        can_mirror_ = false;
        color_.emplace(handle_, gpu, format_, extent_, XR_SWAPCHAIN_USAGE_COLOR_ATTACHMENT_BIT);
    }
    submits_depth_ = runtime.takes_depth() && gpu.resolves_depth() &&
                     std::ranges::count(formats, VK_FORMAT_D32_SFLOAT) > 0;
    try {
        if (submits_depth_)
            depth_.emplace(handle_, gpu, VK_FORMAT_D32_SFLOAT, extent_,
                           XR_SWAPCHAIN_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT);
    } catch (const Error& error) {
        give_up_depth(error);
    }
}

void Session::give_up_depth(const Error& why) {
    submits_depth_ = false;
    std::fprintf(stderr, "Going on with no depth for the runtime: %s\n", why.cause().c_str());
}

VkImageView Session::acquire_depth() {
    if (!depth_) return {};
    try {
        if (submits_depth_) return depth_->acquire().view;
    } catch (const Error& error) {
        give_up_depth(error);
    }
    if (spare_depth_.view == VkImageView{})
        spare_depth_ = GpuImage(gpu_, {VK_FORMAT_D32_SFLOAT, extent_, 2},
                                VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT);
    return spare_depth_.view;
}

Owned<XrSpace> Session::make_space(XrReferenceSpaceType type) const {
    const XrReferenceSpaceCreateInfo info{XR_TYPE_REFERENCE_SPACE_CREATE_INFO, nullptr, type,
                                          identity_pose};
    XrSpace space{};
    check(xrCreateReferenceSpace(handle_, &info, &space), "xrCreateReferenceSpace");
    return {space, xrDestroySpace};
}

void Session::enter(XrSessionState state) {
    state_ = state;
    if (state == XR_SESSION_STATE_READY && !leaving_) {
        const XrSessionBeginInfo info{XR_TYPE_SESSION_BEGIN_INFO, nullptr, stereo};
        check(xrBeginSession(handle_, &info), "xrBeginSession");
        running_ = true;
        time_ = 0;
    } else if (state == XR_SESSION_STATE_STOPPING) {
        running_ = false;
        check(xrEndSession(handle_), "xrEndSession");
    } else if (state == XR_SESSION_STATE_LOSS_PENDING) {
        check(XR_ERROR_SESSION_LOST, "xrPollEvent");
    }
}

bool Session::poll() {
    for (;;) {
        XrEventDataBuffer event{XR_TYPE_EVENT_DATA_BUFFER};
        const XrResult result = xrPollEvent(runtime_.instance(), &event);
        check(result, "xrPollEvent");
        if (result == XR_EVENT_UNAVAILABLE)
            return state_ != XR_SESSION_STATE_EXITING && (running_ || !leaving_);
        if (event.type == XR_TYPE_EVENT_DATA_INSTANCE_LOSS_PENDING)
            check(XR_ERROR_INSTANCE_LOST, "xrPollEvent");
        if (event.type == XR_TYPE_EVENT_DATA_SESSION_STATE_CHANGED)
            enter(reinterpret_cast<const XrEventDataSessionStateChanged*>(&event)->state);
        if (event.type == XR_TYPE_EVENT_DATA_REFERENCE_SPACE_CHANGE_PENDING)
            recentre_at_ =
                reinterpret_cast<const XrEventDataReferenceSpaceChangePending*>(&event)->changeTime;
    }
}

void Session::leave() {
    if (!std::exchange(leaving_, true) && running_)
        check(xrRequestExitSession(handle_), "xrRequestExitSession");
}

Session::FrameTiming Session::begin_frame() {
    const XrFrameWaitInfo wait{XR_TYPE_FRAME_WAIT_INFO};
    XrFrameState frame{XR_TYPE_FRAME_STATE};
    check(xrWaitFrame(handle_, &wait, &frame), "xrWaitFrame");
    const XrFrameBeginInfo begin{XR_TYPE_FRAME_BEGIN_INFO};
    check(xrBeginFrame(handle_, &begin), "xrBeginFrame");
    const XrTime before = std::exchange(time_, frame.predictedDisplayTime);

    const XrViewLocateInfo where{XR_TYPE_VIEW_LOCATE_INFO, nullptr, stereo, time_, room_};
    XrViewState known{XR_TYPE_VIEW_STATE};
    std::uint32_t count = 0;
    views_.fill({XR_TYPE_VIEW});
    check(xrLocateViews(handle_, &where, &known, 2, &count, views_.data()), "xrLocateViews");
    constexpr XrViewStateFlags valid =
        XR_VIEW_STATE_POSITION_VALID_BIT | XR_VIEW_STATE_ORIENTATION_VALID_BIT;

    Tracking tracking{.hands = controllers_.read(room_, time_),
                      .has_floor = room_type_ == XR_REFERENCE_SPACE_TYPE_STAGE};
    if ((known.viewStateFlags & valid) == valid) tracking.head = locate(head_, room_, time_);
    for (std::size_t i = 0; i < 2 && tracking.head; ++i) {
        const XrFovf& fov = views_[i].fov;
        tracking.eyes[i] = {pose_of(views_[i].pose), std::tan(fov.angleLeft),
                            std::tan(fov.angleRight), std::tan(fov.angleDown),
                            std::tan(fov.angleUp)};
    }
    // Some headsets only ever guess their place, and are played as they are.
    const bool is_measured = (known.viewStateFlags & XR_VIEW_STATE_POSITION_TRACKED_BIT) != 0;
    was_measured_ = was_measured_ || is_measured;
    // While the session was stopped there were no frames to tell that the headset had been moved.
    tracking.is_attended = is_focused() && is_measured == was_measured_ && before != 0;
    // A stage that has never been set up is offered all the same, but nothing is ever found in it.
    frames_to_find_stage_ = tracking.head ? 0 : frames_to_find_stage_;
    if (frames_to_find_stage_ > 0 && is_focused() && --frames_to_find_stage_ == 0)
        room_ = make_space(room_type_ = XR_REFERENCE_SPACE_TYPE_LOCAL);
    tracking.recentred = tracking.head && recentre_at_ && *recentre_at_ <= time_;
    if (tracking.recentred) recentre_at_.reset();
    // Asking may be a round trip to the runtime's process.
    if (frames_++ % 64 == 0) hertz_ = runtime_.refresh_rate(handle_);
    return {tracking,
            before == 0 ? 0 : static_cast<double>(std::max<XrTime>(time_ - before, 0)) * 1e-9,
            period_.note(static_cast<double>(frame.predictedDisplayPeriod) * 1e-9, hertz_),
            frame.shouldRender == XR_TRUE && tracking.head};
}

Target Session::acquire(double scale) {
    const auto scaled = [&](std::uint32_t side) {
        return std::max(static_cast<std::uint32_t>(side * scale), 1U);
    };
    const EyeImages::Picture& picture = color_.value().acquire();
    area_ = {scaled(extent_.width), scaled(extent_.height)};
    return {.image = picture.image,
            .view = picture.view,
            .extent = extent_,
            .depth = acquire_depth(),
            .area = area_};
}

void Session::end_frame() {
    std::array<XrCompositionLayerDepthInfoKHR, 2> depths{};
    std::array<XrCompositionLayerProjectionView, 2> eyes{};
    const std::optional<VkExtent2D> area = std::exchange(area_, std::nullopt);
    if (area && color_) color_->release();
    try {
        if (area && submits_depth_) depth_->release();
    } catch (const Error& error) {
        give_up_depth(error);
    }
    for (std::uint32_t i = 0; i < 2 && area && color_; ++i) {
        // Depth is reversed: 0 lies at infinity, and 1 at the near plane.
        if (submits_depth_)
            depths[i] = {XR_TYPE_COMPOSITION_LAYER_DEPTH_INFO_KHR,
                         nullptr,
                         depth_->part(i, *area),
                         0,
                         1,
                         std::numeric_limits<float>::infinity(),
                         static_cast<float>(Camera::near_plane)};
        eyes[i] = {XR_TYPE_COMPOSITION_LAYER_PROJECTION_VIEW, submits_depth_ ? &depths[i] : nullptr,
                   views_[i].pose, views_[i].fov, color_->part(i, *area)};
    }

    const XrCompositionLayerProjection layer{
        XR_TYPE_COMPOSITION_LAYER_PROJECTION, nullptr, 0, room_, 2, eyes.data()};
    const auto* layers = reinterpret_cast<const XrCompositionLayerBaseHeader*>(&layer);
    const XrFrameEndInfo info{
        XR_TYPE_FRAME_END_INFO,           nullptr,        time_,
        XR_ENVIRONMENT_BLEND_MODE_OPAQUE, area ? 1U : 0U, area ? &layers : nullptr};
    const XrResult result = xrEndFrame(handle_, &info);
    if (XR_SUCCEEDED(result) || !area || !submits_depth_) return check(result, "xrEndFrame");
    // A frame that is refused is still open.
    for (XrCompositionLayerProjectionView& eye : eyes) eye.next = nullptr;
    check(xrEndFrame(handle_, &info), "xrEndFrame");
    give_up_depth(Error({}, "xrEndFrame refused it", ""));
}

}  // namespace karst
