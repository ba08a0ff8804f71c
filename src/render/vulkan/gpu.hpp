#pragma once
#include <vulkan/vulkan.h>

#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "core/error.hpp"

namespace karst {

/// The device or its driver has failed a call.
class GpuFailure : public Error {
public:
    using Error::Error;
};

/// This machine has no driver or device that can draw with Vulkan.
class NoVulkan : public Error {
public:
    using Error::Error;
};

/// Throws an Error that names `call` unless it succeeded.
void check(VkResult result, const char* call);

/// Runs one of Vulkan's count-then-fill queries.
template <class T, class Query, class... Args>
std::vector<T> enumerate(Query query, Args... args) {
    std::uint32_t count = 0;
    query(args..., &count, nullptr);
    std::vector<T> items(count);
    query(args..., &count, items.data());
    items.resize(count);
    return items;
}

/// Owns a Vulkan object.
template <class T>
class Owned {
public:
    Owned() = default;
    Owned(T handle, std::function<void(T)> destroy)
        : handle_(handle), destroy_(std::move(destroy)) {}
    Owned(Owned&& other) noexcept { *this = std::move(other); }
    Owned& operator=(Owned&& other) noexcept {
        std::swap(handle_, other.handle_);
        std::swap(destroy_, other.destroy_);
        return *this;
    }
    ~Owned() {
        if (destroy_) destroy_(handle_);
    }

    operator T() const { return handle_; }
    [[nodiscard]] const T* address() const { return &handle_; }

private:
    T handle_{};
    std::function<void(T)> destroy_;
};

struct GpuOptions {
    std::vector<const char*> instance_extensions;
    /// If set, the device is chosen to present to the surface that this makes.
    std::function<VkSurfaceKHR(VkInstance)> make_surface;
    bool validate = false;     ///< KARST_VALIDATE=1 sets it too.
    bool minimal = false;      ///< Uses no optional feature, as the plainest device would.
    bool anisotropic = false;  ///< Filters textures as a real GPU does, even in software.
    /// If set, these stand in for vkCreateInstance, the choice of a device, and vkCreateDevice.
    std::function<VkResult(const VkInstanceCreateInfo&, VkInstance*)> create_instance;
    std::function<VkPhysicalDevice(VkInstance)> only_device;
    std::function<VkResult(VkPhysicalDevice, const VkDeviceCreateInfo&, VkDevice*)> create_device;
};

/// A Vulkan 1.1 device and its one queue, for one thread. It must outlive all made from it.
class Gpu {
public:
    explicit Gpu(const GpuOptions& options = {});
    Gpu(const Gpu&) = delete;
    Gpu& operator=(const Gpu&) = delete;

    [[nodiscard]] VkInstance instance() const { return instance_; }
    [[nodiscard]] VkPhysicalDevice physical() const { return physical_; }
    [[nodiscard]] VkDevice device() const { return device_; }
    [[nodiscard]] VkQueue queue() const { return queue_; }
    [[nodiscard]] std::uint32_t queue_family() const { return queue_family_; }
    [[nodiscard]] VkSurfaceKHR surface() const { return surface_; }
    [[nodiscard]] const VkPhysicalDeviceProperties& properties() const { return properties_; }
    /// Those that are turned on.
    [[nodiscard]] const VkPhysicalDeviceFeatures& features() const { return features_; }
    [[nodiscard]] bool resolves_depth() const { return resolves_depth_; }
    [[nodiscard]] bool is_software() const {
        return properties_.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
    }

    /// Warnings and errors from the validation layers in this process so far. Each is printed too.
    [[nodiscard]] static int validation_messages();
    [[nodiscard]] static bool can_validate();
    /// By KARST_VALIDATE.
    [[nodiscard]] static bool is_validation_asked();

    /// Calls a vkCreate function, and owns the result.
    template <class T, class Info>
    [[nodiscard]] Owned<T> make(VkResult (*create)(VkDevice, const Info*,
                                                   const VkAllocationCallbacks*, T*),
                                void (*destroy)(VkDevice, T, const VkAllocationCallbacks*),
                                const Info& info, const char* call) const {
        T handle{};
        check(create(device_, &info, nullptr, &handle), call);
        return own(handle, destroy);
    }
    template <class T>
    [[nodiscard]] Owned<T> own(T handle,
                               void (*destroy)(VkDevice, T, const VkAllocationCallbacks*)) const {
        return {handle, [owner = device(), destroy](T object) { destroy(owner, object, nullptr); }};
    }

    [[nodiscard]] Owned<VkCommandBuffer> make_commands() const;
    /// Records, submits and waits. For setting up, never for a frame.
    void run_now(const std::function<void(VkCommandBuffer)>& record) const;
    void wait_idle() const noexcept { vkDeviceWaitIdle(device_); }

private:
    void make_instance(const GpuOptions& options);
    void choose_device(const GpuOptions& options);
    void make_device(const GpuOptions& options);

    Owned<VkInstance> instance_;
    Owned<VkDebugUtilsMessengerEXT> messenger_;
    Owned<VkSurfaceKHR> surface_;
    VkPhysicalDevice physical_{};
    VkPhysicalDeviceProperties properties_{};
    VkPhysicalDeviceFeatures features_{};
    std::uint32_t queue_family_ = 0;
    bool resolves_depth_ = false;
    Owned<VkDevice> device_;
    VkQueue queue_{};
    Owned<VkCommandPool> command_pool_;
};

void begin_commands(VkCommandBuffer commands);

}  // namespace karst

/// KARST_MAKE(gpu, Fence, info) calls vkCreateFence and owns the result.
#define KARST_MAKE(gpu, Type, ...) \
    (gpu).make(vkCreate##Type, vkDestroy##Type, __VA_ARGS__, "vkCreate" #Type)
