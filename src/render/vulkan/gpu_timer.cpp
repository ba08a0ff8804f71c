#include "render/vulkan/gpu_timer.hpp"

#include <array>

namespace karst {
namespace {

/// Queries from one stamp to the next. Lavapipe 25 writes one for each view of the last pass, even
/// outside it.
constexpr std::uint32_t spacing = 2;

}  // namespace

GpuTimer::GpuTimer(const Gpu& gpu)
    : gpu_(&gpu),
      pool_(KARST_MAKE(gpu, QueryPool,
                       {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                        .queryType = VK_QUERY_TYPE_TIMESTAMP,
                        .queryCount = 2 * spacing})) {}

void GpuTimer::start(VkCommandBuffer commands) {
    has_run_ = gpu_->properties().limits.timestampComputeAndGraphics == VK_TRUE;
    if (!has_run_) return;
    vkCmdResetQueryPool(commands, pool_, 0, 2 * spacing);
    // At the bottom of the pipe, so that the end of the frame before is not counted.
    vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, pool_, 0);
}

void GpuTimer::stop(VkCommandBuffer commands) const {
    if (has_run_)
        vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, pool_, spacing);
}

double GpuTimer::seconds() const {
    std::array<std::uint64_t, 2> ticks{};
    for (std::uint32_t i = 0; i < 2; ++i) {
        if (!has_run_ ||
            vkGetQueryPoolResults(gpu_->device(), pool_, i * spacing, 1, sizeof ticks[i], &ticks[i],
                                  sizeof ticks[i], VK_QUERY_RESULT_64_BIT) != VK_SUCCESS)
            return 0;
    }
    if (ticks[1] < ticks[0]) return 0;
    return static_cast<double>(ticks[1] - ticks[0]) * gpu_->properties().limits.timestampPeriod *
           1e-9;
}

}  // namespace karst
