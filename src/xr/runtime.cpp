#include "xr/runtime.hpp"

#include <fmt/core.h>
#include <openxr/openxr_reflection.h>

#include <algorithm>
#include <cstdlib>

#include "core/error.hpp"
#include "os/os.hpp"

namespace karst {
namespace {

std::string name_of(XrResult result) {
#define KARST_NAME(name, value) \
    if (result == (name)) return #name;
    XR_LIST_ENUM_XrResult(KARST_NAME)
#undef KARST_NAME
        return std::to_string(result);
}

[[noreturn]] void fail_to_start() {
    throw Error({}, "no OpenXR runtime is running",
                "start SteamVR, Monado or WiVRn and make it the active runtime, as docs/vr.md "
                "tells; or leave --vr out");
}

}  // namespace

void check(XrResult result, const char* call) {
    if (XR_SUCCEEDED(result)) return;
    const bool gone = result == XR_ERROR_INSTANCE_LOST || result == XR_ERROR_SESSION_LOST ||
                      result == XR_ERROR_RUNTIME_FAILURE;
    throw Error({},
                fmt::format("{}{} gave {}", gone ? "the VR runtime has stopped: " : "", call,
                            name_of(result)),
                "start the VR runtime again, and then Karst");
}

Runtime::Runtime() {
    // Unless asked, the loader keeps its complaints to itself; ours say what to do.
    if (os::variable("XR_LOADER_DEBUG").empty()) os::set_variable("XR_LOADER_DEBUG", "none");
    std::uint32_t count = 0;
    if (XR_FAILED(xrEnumerateInstanceExtensionProperties(nullptr, 0, &count, nullptr)))
        fail_to_start();
    const auto offered = enumerate_xr("xrEnumerateInstanceExtensionProperties",
                                      XrExtensionProperties{XR_TYPE_EXTENSION_PROPERTIES},
                                      xrEnumerateInstanceExtensionProperties, nullptr);
    const auto offers = [&](std::string_view name) {
        return std::ranges::any_of(offered, [&](const XrExtensionProperties& extension) {
            return extension.extensionName == name;
        });
    };
    if (!offers(XR_KHR_VULKAN_ENABLE2_EXTENSION_NAME))
        throw Error({}, "the OpenXR runtime lacks XR_KHR_vulkan_enable2",
                    "update it, or make SteamVR, Monado or WiVRn the active runtime");
    takes_depth_ = offers(XR_KHR_COMPOSITION_LAYER_DEPTH_EXTENSION_NAME);

    const bool tells_rate = offers(XR_FB_DISPLAY_REFRESH_RATE_EXTENSION_NAME);
    std::vector<const char*> extensions = {XR_KHR_VULKAN_ENABLE2_EXTENSION_NAME};
    if (takes_depth_) extensions.push_back(XR_KHR_COMPOSITION_LAYER_DEPTH_EXTENSION_NAME);
    if (tells_rate) extensions.push_back(XR_FB_DISPLAY_REFRESH_RATE_EXTENSION_NAME);
    const char* layer = "XR_APILAYER_LUNARG_core_validation";
    const XrInstanceCreateInfo info{
        .type = XR_TYPE_INSTANCE_CREATE_INFO,
        .applicationInfo = {"Karst", 1, "Karst", 1, XR_MAKE_VERSION(1, 0, 0)},
        .enabledApiLayerCount = Gpu::is_validation_asked() ? 1U : 0U,
        .enabledApiLayerNames = &layer,
        .enabledExtensionCount = static_cast<std::uint32_t>(extensions.size()),
        .enabledExtensionNames = extensions.data()};
    XrInstance instance{};
    const XrResult made = xrCreateInstance(&info, &instance);
    if (made == XR_ERROR_API_LAYER_NOT_PRESENT)
        throw Error({}, "OpenXR's validation layer is missing",
                    "install openxr-layer-corevalidation, or unset KARST_VALIDATE");
    if (XR_FAILED(made)) fail_to_start();
    instance_ = {instance, xrDestroyInstance};
    if (tells_rate)
        get_refresh_rate_ = find<PFN_xrGetDisplayRefreshRateFB>("xrGetDisplayRefreshRateFB");

    const XrSystemGetInfo wanted{XR_TYPE_SYSTEM_GET_INFO, nullptr,
                                 XR_FORM_FACTOR_HEAD_MOUNTED_DISPLAY};
    if (XR_FAILED(xrGetSystem(instance, &wanted, &system_)))
        throw Error({}, "the OpenXR runtime has no headset",
                    "plug it in or connect it, turn it on, and try again");
}

double Runtime::refresh_rate(XrSession session) const {
    float hertz = 0;
    return get_refresh_rate_ != nullptr && XR_SUCCEEDED(get_refresh_rate_(session, &hertz)) ? hertz
                                                                                            : 0;
}

std::string Runtime::describe() const {
    XrInstanceProperties runtime{XR_TYPE_INSTANCE_PROPERTIES};
    check(xrGetInstanceProperties(instance_, &runtime), "xrGetInstanceProperties");
    XrSystemProperties headset{XR_TYPE_SYSTEM_PROPERTIES};
    check(xrGetSystemProperties(instance_, system_, &headset), "xrGetSystemProperties");
    return fmt::format("{}, with {}", runtime.runtimeName, headset.systemName);
}

GpuOptions Runtime::steer(GpuOptions options) const {
    // A session is refused unless this has been asked. Any runtime's least version is 1.1 or below.
    XrGraphicsRequirementsVulkan2KHR needs{XR_TYPE_GRAPHICS_REQUIREMENTS_VULKAN2_KHR};
    check(find<PFN_xrGetVulkanGraphicsRequirements2KHR>("xrGetVulkanGraphicsRequirements2KHR")(
              instance_, system_, &needs),
          "xrGetVulkanGraphicsRequirements2KHR");
    options.create_instance = [this](const VkInstanceCreateInfo& vulkan, VkInstance* made) {
        const XrVulkanInstanceCreateInfoKHR info{XR_TYPE_VULKAN_INSTANCE_CREATE_INFO_KHR,
                                                 nullptr,
                                                 system_,
                                                 0,
                                                 vkGetInstanceProcAddr,
                                                 &vulkan};
        VkResult result = VK_SUCCESS;
        check(find<PFN_xrCreateVulkanInstanceKHR>("xrCreateVulkanInstanceKHR")(instance_, &info,
                                                                               made, &result),
              "xrCreateVulkanInstanceKHR");
        return result;
    };
    options.only_device = [this](VkInstance vulkan) {
        const XrVulkanGraphicsDeviceGetInfoKHR info{XR_TYPE_VULKAN_GRAPHICS_DEVICE_GET_INFO_KHR,
                                                    nullptr, system_, vulkan};
        VkPhysicalDevice device{};
        check(find<PFN_xrGetVulkanGraphicsDevice2KHR>("xrGetVulkanGraphicsDevice2KHR")(
                  instance_, &info, &device),
              "xrGetVulkanGraphicsDevice2KHR");
        return device;
    };
    options.create_device = [this](VkPhysicalDevice physical, const VkDeviceCreateInfo& vulkan,
                                   VkDevice* made) {
        const XrVulkanDeviceCreateInfoKHR info{XR_TYPE_VULKAN_DEVICE_CREATE_INFO_KHR,
                                               nullptr,
                                               system_,
                                               0,
                                               vkGetInstanceProcAddr,
                                               physical,
                                               &vulkan};
        VkResult result = VK_SUCCESS;
        check(find<PFN_xrCreateVulkanDeviceKHR>("xrCreateVulkanDeviceKHR")(instance_, &info, made,
                                                                           &result),
              "xrCreateVulkanDeviceKHR");
        return result;
    };
    return options;
}

}  // namespace karst
