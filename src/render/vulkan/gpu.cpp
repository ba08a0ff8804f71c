#include "render/vulkan/gpu.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <string_view>

#include "core/error.hpp"
#include "os/os.hpp"

namespace karst {
namespace {

constexpr const char* validation_layer = "VK_LAYER_KHRONOS_validation";
constexpr const char* driver_remedy =
    "install your GPU's Vulkan driver; Debian's mesa-vulkan-drivers covers AMD, Intel and, slowly, "
    "no GPU at all";

std::atomic<int> message_count = 0;

VKAPI_ATTR VkBool32 VKAPI_CALL report(VkDebugUtilsMessageSeverityFlagBitsEXT /*severity*/,
                                      VkDebugUtilsMessageTypeFlagsEXT /*type*/,
                                      const VkDebugUtilsMessengerCallbackDataEXT* data,
                                      void* /*user*/) {
    // A vertex shader serves several fragment shaders. Linking drops the outputs that one ignores.
    if (data->pMessageIdName &&
        std::string_view(data->pMessageIdName).ends_with("OutputNotConsumed"))
        return VK_FALSE;
    ++message_count;
    fmt::print(stderr, "Vulkan validation: {}\n", data->pMessage);
    return VK_FALSE;
}

int preference(VkPhysicalDeviceType type) {
    switch (type) {
        case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU: return 4;
        case VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU: return 3;
        case VK_PHYSICAL_DEVICE_TYPE_CPU: return 1;
        default: return 2;
    }
}

}  // namespace

void check(VkResult result, const char* call) {
    if (result >= VK_SUCCESS) return;
    switch (result) {
        case VK_ERROR_OUT_OF_HOST_MEMORY:
        case VK_ERROR_OUT_OF_DEVICE_MEMORY:
            throw GpuFailure({}, fmt::format("the GPU ran out of memory in {}", call),
                             "lower the view distance, the memory setting or the picture's size");
        case VK_ERROR_DEVICE_LOST:
            throw GpuFailure({}, fmt::format("the GPU stopped responding in {}", call),
                             "start again; if it recurs, update the driver");
        case VK_ERROR_INCOMPATIBLE_DRIVER:
            throw NoVulkan({}, "there is no Vulkan driver", driver_remedy);
        default:
            throw GpuFailure(
                {}, fmt::format("{} failed with Vulkan error {}", call, static_cast<int>(result)),
                driver_remedy);
    }
}

Gpu::Gpu(const GpuOptions& options) {
    make_instance(options);
    if (options.make_surface) {
        surface_ = {options.make_surface(instance_),
                    [this](VkSurfaceKHR s) { vkDestroySurfaceKHR(instance_, s, nullptr); }};
    }
    choose_device(options);
    make_device(options);
}

int Gpu::validation_messages() { return message_count; }

bool Gpu::can_validate() {
    return std::ranges::any_of(enumerate<VkLayerProperties>(vkEnumerateInstanceLayerProperties),
                               [](const VkLayerProperties& layer) {
                                   return std::string_view(layer.layerName) == validation_layer;
                               });
}

bool Gpu::is_validation_asked() { return os::variable("KARST_VALIDATE") == "1"; }

void Gpu::make_instance(const GpuOptions& options) {
    const bool validate = options.validate || is_validation_asked();
    if (validate && !can_validate()) {
        throw Error({}, "Vulkan's validation layers are missing",
                    "install vulkan-validationlayers, or unset KARST_VALIDATE");
    }
    std::vector<const char*> extensions = options.instance_extensions;
    if (validate)
        extensions.insert(extensions.end(), {VK_EXT_DEBUG_UTILS_EXTENSION_NAME,
                                             VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME});
    const VkValidationFeatureEnableEXT hazards =
        VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
    const VkValidationFeaturesEXT validation{.sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
                                             .enabledValidationFeatureCount = 1,
                                             .pEnabledValidationFeatures = &hazards};
    const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                        .pEngineName = "Karst",
                                        .apiVersion = VK_API_VERSION_1_1};
    const VkInstanceCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
        .pNext = validate ? &validation : nullptr,
        .pApplicationInfo = &application,
        .enabledLayerCount = validate ? 1U : 0U,
        .ppEnabledLayerNames = &validation_layer,
        .enabledExtensionCount = static_cast<std::uint32_t>(extensions.size()),
        .ppEnabledExtensionNames = extensions.data()};
    VkInstance instance{};
    check(options.create_instance ? options.create_instance(info, &instance)
                                  : vkCreateInstance(&info, nullptr, &instance),
          "vkCreateInstance");
    instance_ = {instance, [](VkInstance i) { vkDestroyInstance(i, nullptr); }};
    if (!validate) return;

    const VkDebugUtilsMessengerCreateInfoEXT listen{
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
                           VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT |
                       VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
        .pfnUserCallback = report};
    const auto create = reinterpret_cast<PFN_vkCreateDebugUtilsMessengerEXT>(
        vkGetInstanceProcAddr(instance, "vkCreateDebugUtilsMessengerEXT"));
    const auto destroy = reinterpret_cast<PFN_vkDestroyDebugUtilsMessengerEXT>(
        vkGetInstanceProcAddr(instance, "vkDestroyDebugUtilsMessengerEXT"));
    VkDebugUtilsMessengerEXT messenger{};
    check(create(instance, &listen, nullptr, &messenger), "vkCreateDebugUtilsMessengerEXT");
    messenger_ = {messenger, [=](VkDebugUtilsMessengerEXT m) { destroy(instance, m, nullptr); }};
}

void Gpu::choose_device(const GpuOptions& options) {
    int best = 0;
    for (VkPhysicalDevice candidate :
         options.only_device
             ? std::vector{options.only_device(instance_)}
             : enumerate<VkPhysicalDevice>(vkEnumeratePhysicalDevices, instance())) {
        VkPhysicalDeviceProperties properties{};
        vkGetPhysicalDeviceProperties(candidate, &properties);
        if (properties.apiVersion < VK_API_VERSION_1_1) continue;
        const auto families =
            enumerate<VkQueueFamilyProperties>(vkGetPhysicalDeviceQueueFamilyProperties, candidate);
        for (std::uint32_t family = 0;
             family < families.size() && preference(properties.deviceType) > best; ++family) {
            VkBool32 presents = VK_TRUE;
            if (surface() != VK_NULL_HANDLE) {
                check(vkGetPhysicalDeviceSurfaceSupportKHR(candidate, family, surface_, &presents),
                      "vkGetPhysicalDeviceSurfaceSupportKHR");
            }
            if ((families[family].queueFlags & VK_QUEUE_GRAPHICS_BIT) == 0 || presents == VK_FALSE)
                continue;
            best = preference(properties.deviceType);
            physical_ = candidate;
            properties_ = properties;
            queue_family_ = family;
        }
    }
    if (best == 0) throw NoVulkan({}, "no Vulkan 1.1 device can draw here", driver_remedy);
}

void Gpu::make_device(const GpuOptions& options) {
    VkPhysicalDeviceFeatures offered{};
    if (!options.minimal) vkGetPhysicalDeviceFeatures(physical_, &offered);
    features_.multiDrawIndirect = features_.drawIndirectFirstInstance =
        offered.multiDrawIndirect & offered.drawIndirectFirstInstance;
    // In software, anisotropic filtering costs more than all the rest of a frame.
    features_.samplerAnisotropy =
        is_software() && !options.anisotropic && os::variable("KARST_ANISOTROPY") != "1"
            ? VK_FALSE
            : offered.samplerAnisotropy;

    // Not const, since an OpenXR runtime may chain more onto it.
    VkPhysicalDeviceMultiviewFeatures multiview{
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MULTIVIEW_FEATURES, .multiview = VK_TRUE};
    const float priority = 1;
    const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                        .queueFamilyIndex = queue_family_,
                                        .queueCount = 1,
                                        .pQueuePriorities = &priority};
    std::vector<const char*> extensions;
    if (options.make_surface) extensions.push_back(VK_KHR_SWAPCHAIN_EXTENSION_NAME);
    resolves_depth_ =
        !options.minimal &&
        std::ranges::any_of(enumerate<VkExtensionProperties>(vkEnumerateDeviceExtensionProperties,
                                                             physical_, nullptr),
                            [](const VkExtensionProperties& extension) {
                                return std::string_view(extension.extensionName) ==
                                       VK_KHR_DEPTH_STENCIL_RESOLVE_EXTENSION_NAME;
                            });
    if (resolves_depth_)
        extensions.insert(extensions.end(), {VK_KHR_CREATE_RENDERPASS_2_EXTENSION_NAME,
                                             VK_KHR_DEPTH_STENCIL_RESOLVE_EXTENSION_NAME});
    const VkDeviceCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .pNext = &multiview,
        .queueCreateInfoCount = 1,
        .pQueueCreateInfos = &queue,
        .enabledExtensionCount = static_cast<std::uint32_t>(extensions.size()),
        .ppEnabledExtensionNames = extensions.data(),
        .pEnabledFeatures = &features_};
    VkDevice device{};
    check(options.create_device ? options.create_device(physical_, info, &device)
                                : vkCreateDevice(physical_, &info, nullptr, &device),
          "vkCreateDevice");
    device_ = {device, [](VkDevice d) { vkDestroyDevice(d, nullptr); }};
    vkGetDeviceQueue(device, queue_family_, 0, &queue_);
    command_pool_ = KARST_MAKE(*this, CommandPool,
                               {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                .queueFamilyIndex = queue_family_});
}

Owned<VkCommandBuffer> Gpu::make_commands() const {
    const VkCommandBufferAllocateInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                           .commandPool = command_pool_,
                                           .commandBufferCount = 1};
    VkCommandBuffer commands{};
    check(vkAllocateCommandBuffers(device_, &info, &commands), "vkAllocateCommandBuffers");
    return {commands,
            [this](VkCommandBuffer c) { vkFreeCommandBuffers(device_, command_pool_, 1, &c); }};
}

void Gpu::run_now(const std::function<void(VkCommandBuffer)>& record) const {
    const Owned<VkCommandBuffer> commands = make_commands();
    begin_commands(commands);
    record(commands);
    check(vkEndCommandBuffer(commands), "vkEndCommandBuffer");
    const VkSubmitInfo submit{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                              .commandBufferCount = 1,
                              .pCommandBuffers = commands.address()};
    check(vkQueueSubmit(queue_, 1, &submit, VK_NULL_HANDLE), "vkQueueSubmit");
    check(vkQueueWaitIdle(queue_), "vkQueueWaitIdle");
}

void begin_commands(VkCommandBuffer commands) {
    const VkCommandBufferBeginInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                        .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    check(vkBeginCommandBuffer(commands, &info), "vkBeginCommandBuffer");
}

}  // namespace karst
