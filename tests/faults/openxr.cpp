// What a simulated headset never does. A call that the OpenXR specification forbids at that moment
// aborts the game.
#include <openxr/openxr.h>

#include <array>
#include <cstdlib>
#include <deque>
#include <fstream>
#include <string>
#include <utility>
#include <vector>

#include "faults.hpp"

namespace {

/// Tells the test that something has happened.
void report(const char* name) { std::ofstream{file_of(name)}.flush(); }

enum class Wearing : std::uint8_t { on, stopping, idle, ready };

struct {
    XrSession session{};
    XrSpace stage{};
    XrSwapchain depth{};
    Wearing wearing = Wearing::on;
    std::deque<XrSessionState> states;  ///< To be announced.
    bool is_focused = false, has_asked_exit = false, should_render = true;
} now;

std::string text_of(XrInstance instance, XrPath path) {
    std::array<char, XR_MAX_PATH_LENGTH> text{};
    std::uint32_t length = 0;
    REAL(xrPathToString)(instance, path, XR_MAX_PATH_LENGTH, &length, text.data());
    return text.data();
}

}  // namespace

XrResult xrGetSystem(XrInstance instance, const XrSystemGetInfo* info, XrSystemId* system) {
    return holds("unplugged") ? XR_ERROR_FORM_FACTOR_UNAVAILABLE
                              : REAL(xrGetSystem)(instance, info, system);
}

XrResult xrPollEvent(XrInstance instance, XrEventDataBuffer* event) {
    if (now.is_focused && holds("exit") && !std::exchange(now.has_asked_exit, true))
        REAL(xrRequestExitSession)(now.session);
    if (now.is_focused && now.wearing == Wearing::on && holds("off")) {
        now.wearing = Wearing::stopping;
        now.states = {XR_SESSION_STATE_VISIBLE, XR_SESSION_STATE_SYNCHRONIZED,
                      XR_SESSION_STATE_STOPPING};
    } else if (now.wearing == Wearing::idle && !holds("off")) {
        now.wearing = Wearing::ready;
        now.states.push_back(XR_SESSION_STATE_READY);
    }
    auto* change = reinterpret_cast<XrEventDataSessionStateChanged*>(event);
    if (!now.states.empty()) {
        *change = {XR_TYPE_EVENT_DATA_SESSION_STATE_CHANGED, nullptr, now.session, now.states[0],
                   1};
        now.states.pop_front();
        return XR_SUCCESS;
    }
    const XrResult result = REAL(xrPollEvent)(instance, event);
    if (result == XR_SUCCESS && event->type == XR_TYPE_EVENT_DATA_SESSION_STATE_CHANGED) {
        now.session = change->session;
        now.is_focused = change->state == XR_SESSION_STATE_FOCUSED;
    }
    return result;
}

XrResult xrEndSession(XrSession session) {
    if (now.wearing != Wearing::stopping) return REAL(xrEndSession)(session);
    now.wearing = Wearing::idle;
    now.states.push_back(XR_SESSION_STATE_IDLE);
    report("stopped");
    return XR_SUCCESS;
}

XrResult xrBeginSession(XrSession session, const XrSessionBeginInfo* info) {
    if (now.wearing != Wearing::ready) return REAL(xrBeginSession)(session, info);
    now.wearing = Wearing::on;
    now.states = {XR_SESSION_STATE_SYNCHRONIZED, XR_SESSION_STATE_VISIBLE,
                  XR_SESSION_STATE_FOCUSED};
    return XR_SUCCESS;
}

XrResult xrWaitFrame(XrSession session, const XrFrameWaitInfo* info, XrFrameState* frame) {
    if (now.wearing != Wearing::on) std::abort();
    const XrResult result = REAL(xrWaitFrame)(session, info, frame);
    now.should_render = !holds("hidden");
    if (!now.should_render) frame->shouldRender = XR_FALSE;
    return result;
}

XrResult xrEndFrame(XrSession session, const XrFrameEndInfo* info) {
    if (!now.should_render && info->layerCount > 0) std::abort();
    if (now.is_focused && info->layerCount == 0 && (holds("lost") || holds("hidden")))
        report("blank");
    return REAL(xrEndFrame)(session, info);
}

XrResult xrCreateSwapchain(XrSession session, const XrSwapchainCreateInfo* info,
                           XrSwapchain* swapchain) {
    const bool is_depth = (info->usageFlags & XR_SWAPCHAIN_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT) != 0,
               is_copied = (info->usageFlags & XR_SWAPCHAIN_USAGE_TRANSFER_SRC_BIT) != 0;
    if ((is_depth && holds("no-depth")) || (is_copied && holds("no-copying"))) {
        report("refused");
        return XR_ERROR_FEATURE_UNSUPPORTED;
    }
    const XrResult result = REAL(xrCreateSwapchain)(session, info, swapchain);
    if (is_depth) now.depth = *swapchain;
    return result;
}

XrResult xrAcquireSwapchainImage(XrSwapchain swapchain, const XrSwapchainImageAcquireInfo* info,
                                 std::uint32_t* index) {
    if (swapchain != now.depth || !holds("depth-lost"))
        return REAL(xrAcquireSwapchainImage)(swapchain, info, index);
    report("refused");
    return XR_ERROR_RUNTIME_FAILURE;
}

XrResult xrEnumerateReferenceSpaces(XrSession session, std::uint32_t room, std::uint32_t* count,
                                    XrReferenceSpaceType* types) {
    if (!holds("no-stage")) return REAL(xrEnumerateReferenceSpaces)(session, room, count, types);
    *count = 1;
    if (room > 0) types[0] = XR_REFERENCE_SPACE_TYPE_LOCAL;
    return XR_SUCCESS;
}

XrResult xrCreateReferenceSpace(XrSession session, const XrReferenceSpaceCreateInfo* info,
                                XrSpace* space) {
    const bool is_stage = info->referenceSpaceType == XR_REFERENCE_SPACE_TYPE_STAGE;
    if (is_stage && holds("no-stage")) std::abort();
    const XrResult result = REAL(xrCreateReferenceSpace)(session, info, space);
    if (is_stage) now.stage = *space;
    return result;
}

XrResult xrLocateViews(XrSession session, const XrViewLocateInfo* info, XrViewState* state,
                       std::uint32_t room, std::uint32_t* count, XrView* views) {
    const XrResult result = REAL(xrLocateViews)(session, info, state, room, count, views);
    if (holds("lost") || (holds("empty-stage") && info->space == now.stage))
        state->viewStateFlags = 0;
    return result;
}

/// Monado lets its Index controllers stand in for Touch and simple ones when nothing else is
/// bound. A Vive's stick has no click of its own, which is all that the game sees of one.
XrResult xrSuggestInteractionProfileBindings(XrInstance instance,
                                             const XrInteractionProfileSuggestedBinding* given) {
    const std::string profile = text_of(instance, given->interactionProfile);
    for (const char* only : {"touch_controller", "simple_controller"}) {
        if (holds(only) && !profile.ends_with(only)) return XR_SUCCESS;
    }
    std::vector<XrActionSuggestedBinding> bindings(
        given->suggestedBindings, given->suggestedBindings + given->countSuggestedBindings);
    std::erase_if(bindings, [&](const XrActionSuggestedBinding& binding) {
        return holds("trackpad") &&
               text_of(instance, binding.binding).ends_with("thumbstick/click");
    });
    XrInteractionProfileSuggestedBinding passed = *given;
    passed.countSuggestedBindings = static_cast<std::uint32_t>(bindings.size());
    passed.suggestedBindings = bindings.data();
    return REAL(xrSuggestInteractionProfileBindings)(instance, &passed);
}
