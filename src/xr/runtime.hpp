#pragma once
#include "render/vulkan/gpu.hpp"

#define XR_USE_GRAPHICS_API_VULKAN
#include <openxr/openxr.h>
#include <openxr/openxr_platform.h>

namespace karst {

/// Throws an Error that names `call` unless it succeeded.
void check(XrResult result, const char* call);

/// Runs one of OpenXR's count-then-fill queries. Each item starts as `blank`.
template <class T, class Query, class... Args>
std::vector<T> enumerate_xr(const char* call, T blank, Query query, Args... args) {
    std::uint32_t count = 0;
    check(query(args..., 0, &count, nullptr), call);
    std::vector<T> items(count, blank);
    check(query(args..., count, &count, items.data()), call);
    return items;
}

/// The active OpenXR runtime and its headset. It must outlive all that is made from it.
class Runtime {
public:
    /// Throws an Error that says what to do if either is missing.
    Runtime();

    /// Has the runtime make the Vulkan instance and device, on the GPU that drives the headset.
    [[nodiscard]] GpuOptions steer(GpuOptions options) const;

    [[nodiscard]] XrInstance instance() const { return instance_; }
    [[nodiscard]] XrSystemId system() const { return system_; }
    [[nodiscard]] bool takes_depth() const { return takes_depth_; }
    /// Of the display itself, in hertz. 0 if the runtime does not tell.
    [[nodiscard]] double refresh_rate(XrSession session) const;
    /// The runtime's name and the headset's.
    [[nodiscard]] std::string describe() const;

private:
    template <class Function>
    Function find(const char* name) const {
        PFN_xrVoidFunction function = nullptr;
        check(xrGetInstanceProcAddr(instance_, name, &function), name);
        return reinterpret_cast<Function>(function);
    }

    Owned<XrInstance> instance_;
    XrSystemId system_ = XR_NULL_SYSTEM_ID;
    bool takes_depth_ = false;
    PFN_xrGetDisplayRefreshRateFB get_refresh_rate_ = nullptr;
};

}  // namespace karst
