#include "xr/controllers.hpp"

#include <algorithm>

#include "xr/spaces.hpp"

namespace karst {
namespace {

struct ActionInfo {
    std::string_view name, label;
    XrActionType type;
};

constexpr auto action_infos = std::to_array<ActionInfo>(
    {{"aim", "Pointer", XR_ACTION_TYPE_POSE_INPUT},
     {"stick", "Move, or turn and teleport", XR_ACTION_TYPE_VECTOR2F_INPUT},
     {"stick_press", "Sprint, or fly", XR_ACTION_TYPE_BOOLEAN_INPUT},
     {"trigger", "Use the tool, or throw a flare", XR_ACTION_TYPE_FLOAT_INPUT},
     {"squeeze", "Place, or hold a torch", XR_ACTION_TYPE_FLOAT_INPUT},
     {"lower_button", "Jump, or next tool", XR_ACTION_TYPE_BOOLEAN_INPUT},
     {"upper_button", "Undo, or menu", XR_ACTION_TYPE_BOOLEAN_INPUT},
     {"haptic", "Vibration", XR_ACTION_TYPE_VIBRATION_OUTPUT}});

/// The inputs from `stick` to `upper_button`, on the right hand. Empty where there is none.
struct Profile {
    std::string_view name;
    std::array<std::string_view, 6> inputs;
    std::array<std::string_view, 2> left_buttons;  ///< If they have other names.
};

constexpr auto profiles = std::to_array<Profile>(
    {{"oculus/touch_controller",
      {"thumbstick", "thumbstick/click", "trigger/value", "squeeze/value", "a/click", "b/click"},
      {"x/click", "y/click"}},
     {"valve/index_controller",
      {"thumbstick", "thumbstick/click", "trigger/value", "squeeze/force", "a/click", "b/click"}},
     {"htc/vive_controller",
      {"trackpad", "", "trigger/value", "squeeze/click", "trackpad/click", "menu/click"}},
     {"microsoft/motion_controller",
      {"thumbstick", "thumbstick/click", "trigger/value", "squeeze/click", "trackpad/click",
       "menu/click"}},
     {"khr/simple_controller", {"", "", "select/click", "", "", "menu/click"}}});

constexpr std::array<const char*, 2> hand_paths = {"/user/hand/left", "/user/hand/right"};

}  // namespace

XrPath Controllers::path(const std::string& text) const {
    XrPath made = XR_NULL_PATH;
    check(xrStringToPath(instance_, text.c_str(), &made), "xrStringToPath");
    return made;
}

Controllers::Controllers(XrInstance instance, XrSession session)
    : instance_(instance), session_(session), hands_{path(hand_paths[0]), path(hand_paths[1])} {
    static_assert(action_infos.size() == input_count);
    const XrActionSetCreateInfo set_info{XR_TYPE_ACTION_SET_CREATE_INFO, nullptr, "play", "Play",
                                         0};
    XrActionSet set{};
    check(xrCreateActionSet(instance, &set_info, &set), "xrCreateActionSet");
    set_ = {set, xrDestroyActionSet};
    for (std::size_t i = 0; i < input_count; ++i) {
        XrActionCreateInfo info{.type = XR_TYPE_ACTION_CREATE_INFO,
                                .actionType = action_infos[i].type,
                                .countSubactionPaths = 2,
                                .subactionPaths = hands_.data()};
        std::ranges::copy(action_infos[i].name, info.actionName);
        std::ranges::copy(action_infos[i].label, info.localizedActionName);
        check(xrCreateAction(set, &info, &actions_[i]), "xrCreateAction");
    }
    suggest_bindings();
    for (std::size_t hand = 0; hand < 2; ++hand) {
        const XrActionSpaceCreateInfo info{XR_TYPE_ACTION_SPACE_CREATE_INFO, nullptr, actions_[aim],
                                           hands_[hand], identity_pose};
        XrSpace space{};
        check(xrCreateActionSpace(session, &info, &space), "xrCreateActionSpace");
        aims_[hand] = {space, xrDestroySpace};
    }
    const XrSessionActionSetsAttachInfo attach{XR_TYPE_SESSION_ACTION_SETS_ATTACH_INFO, nullptr, 1,
                                               &set};
    check(xrAttachSessionActionSets(session, &attach), "xrAttachSessionActionSets");
}

void Controllers::suggest_bindings() const {
    for (const Profile& profile : profiles) {
        std::vector<XrActionSuggestedBinding> bindings;
        for (std::size_t hand = 0; hand < 2; ++hand) {
            const auto bind = [&](std::size_t action, const std::string& part) {
                bindings.push_back({actions_[action], path(hand_paths[hand] + part)});
            };
            bind(aim, "/input/aim/pose");
            bind(haptic, "/output/haptic");
            for (std::size_t action = stick; action <= upper_button; ++action) {
                const bool renamed =
                    hand == 0 && action >= lower_button && !profile.left_buttons[0].empty();
                const std::string_view input = renamed ? profile.left_buttons[action - lower_button]
                                                       : profile.inputs[action - stick];
                if (!input.empty()) bind(action, "/input/" + std::string(input));
            }
        }
        const XrInteractionProfileSuggestedBinding suggestion{
            XR_TYPE_INTERACTION_PROFILE_SUGGESTED_BINDING, nullptr,
            path("/interaction_profiles/" + std::string(profile.name)),
            static_cast<std::uint32_t>(bindings.size()), bindings.data()};
        check(xrSuggestInteractionProfileBindings(instance_, &suggestion),
              "xrSuggestInteractionProfileBindings");
    }
}

std::optional<bool> Controllers::is_pressed(Input input, std::size_t hand) const {
    const XrActionStateGetInfo info = about(input, hand);
    XrActionStateBoolean state{XR_TYPE_ACTION_STATE_BOOLEAN};
    check(xrGetActionStateBoolean(session_, &info, &state), "xrGetActionStateBoolean");
    return state.isActive == XR_TRUE ? std::optional(state.currentState == XR_TRUE) : std::nullopt;
}

bool Controllers::is_pulled(Input input, std::size_t hand, bool was) const {
    const XrActionStateGetInfo info = about(input, hand);
    XrActionStateFloat state{XR_TYPE_ACTION_STATE_FLOAT};
    check(xrGetActionStateFloat(session_, &info, &state), "xrGetActionStateFloat");
    return state.isActive == XR_TRUE && state.currentState > (was ? 0.3F : 0.55F);
}

std::array<Hand, 2> Controllers::read(XrSpace room, XrTime time) {
    const XrActiveActionSet active{set_, XR_NULL_PATH};
    const XrActionsSyncInfo sync{XR_TYPE_ACTIONS_SYNC_INFO, nullptr, 1, &active};
    const XrResult synced = xrSyncActions(session_, &sync);
    check(synced, "xrSyncActions");
    if (synced == XR_SESSION_NOT_FOCUSED) return last_ = {};
    for (std::size_t hand = 0; hand < 2; ++hand) {
        const XrActionStateGetInfo info = about(stick, hand);
        XrActionStateVector2f tilt{XR_TYPE_ACTION_STATE_VECTOR2F};
        check(xrGetActionStateVector2f(session_, &info, &tilt), "xrGetActionStateVector2f");
        const std::optional<bool> clicked = is_pressed(stick_press, hand);
        last_[hand] = {locate(aims_[hand], room, time),
                       {tilt.currentState.x, tilt.currentState.y},
                       tilt.isActive == XR_TRUE,
                       clicked.value_or(false),
                       is_pulled(trigger, hand, last_[hand].trigger),
                       is_pulled(squeeze, hand, last_[hand].squeeze),
                       is_pressed(lower_button, hand).value_or(false),
                       is_pressed(upper_button, hand).value_or(false)};
        // Where one trackpad is both, a click near its rim is the stick and one in its middle the
        // button.
        if (Hand& now = last_[hand]; now.has_stick && !clicked) {
            const bool at_rim = glm::length(now.stick) > 0.5;
            now.stick = now.lower_button && at_rim ? glm::normalize(now.stick) : glm::dvec2(0);
            now.lower_button = now.lower_button && !at_rim;
        }
    }
    return last_;
}

void Controllers::buzz(std::size_t hand, float strength, double seconds) const {
    const XrHapticActionInfo info{XR_TYPE_HAPTIC_ACTION_INFO, nullptr, actions_[haptic],
                                  hands_[hand]};
    const XrHapticVibration vibration{XR_TYPE_HAPTIC_VIBRATION, nullptr,
                                      static_cast<XrDuration>(seconds * 1e9),
                                      XR_FREQUENCY_UNSPECIFIED, strength};
    check(xrApplyHapticFeedback(session_, &info,
                                reinterpret_cast<const XrHapticBaseHeader*>(&vibration)),
          "xrApplyHapticFeedback");
}

}  // namespace karst
