#pragma once
#include "render/vulkan/gpu.hpp"
#include "view/frame_planner.hpp"

namespace karst {

/// Times one command buffer on the GPU, and its passes, each time that it is recorded.
class GpuTimer {
public:
    explicit GpuTimer(const Gpu& gpu);

    /// Outside any render pass.
    void start(VkCommandBuffer commands);
    /// Ends the time of a pass, or with no name that of the whole.
    void lap(VkCommandBuffer commands, const char* name = nullptr);
    /// Of the last run, which must have finished. Nothing if there was none, or the device has no
    /// clock.
    void read(FrameStats& stats) const;

private:
    const Gpu* gpu_;
    Owned<VkQueryPool> pool_;
    std::vector<const char*> laps_;  ///< One for each stamp, the first included.
};

}  // namespace karst
