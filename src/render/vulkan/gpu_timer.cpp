#include "render/vulkan/gpu_timer.hpp"

namespace karst {
namespace {

/// Queries from one stamp to the next. In a multiview pass each takes one for each view, and in
/// lavapipe 25 after it too.
constexpr std::uint32_t spacing = 2, max_stamps = 32;

}  // namespace

GpuTimer::GpuTimer(const Gpu& gpu)
    : gpu_(&gpu),
      pool_(KARST_MAKE(gpu, QueryPool,
                       {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                        .queryType = VK_QUERY_TYPE_TIMESTAMP,
                        .queryCount = max_stamps * spacing})) {}

void GpuTimer::start(VkCommandBuffer commands) {
    laps_.clear();
    vkCmdResetQueryPool(commands, pool_, 0, max_stamps * spacing);
    lap(commands);
}

void GpuTimer::lap(VkCommandBuffer commands, const char* name) {
    if (gpu_->properties().limits.timestampComputeAndGraphics != VK_TRUE ||
        (name != nullptr && laps_.size() + 1 == max_stamps))
        return;
    // At the bottom of the pipe, so that the end of what came before is not counted.
    vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, pool_,
                        static_cast<std::uint32_t>(laps_.size()) * spacing);
    laps_.push_back(name);
}

void GpuTimer::read(FrameStats& stats) const {
    stats.gpu_seconds = 0;
    stats.passes.clear();
    std::uint64_t latest = 0;
    for (std::uint32_t i = 0; i < laps_.size(); ++i) {
        std::uint64_t ticks = 0;
        if (vkGetQueryPoolResults(gpu_->device(), pool_, i * spacing, 1, sizeof ticks, &ticks,
                                  sizeof ticks, VK_QUERY_RESULT_64_BIT) != VK_SUCCESS)
            return;
        ticks = std::max(ticks, latest);
        const double seconds =
            static_cast<double>(ticks - latest) * gpu_->properties().limits.timestampPeriod * 1e-9;
        latest = ticks;
        if (i > 0) stats.gpu_seconds += seconds;
        if (laps_[i] != nullptr) stats.passes.push_back({laps_[i], seconds});
    }
}

}  // namespace karst
