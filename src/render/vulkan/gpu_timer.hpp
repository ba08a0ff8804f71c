#pragma once
#include "render/vulkan/gpu.hpp"

namespace karst {

/// Times one command buffer on the GPU, each time that it is recorded.
class GpuTimer {
public:
    explicit GpuTimer(const Gpu& gpu);

    /// Both outside any render pass.
    void start(VkCommandBuffer commands);
    void stop(VkCommandBuffer commands) const;
    /// Of the last run, which must have finished. 0 if there was none, or the device has no clock.
    [[nodiscard]] double seconds() const;

private:
    const Gpu* gpu_;
    Owned<VkQueryPool> pool_;
    bool has_run_ = false;
};

}  // namespace karst
