#pragma once
#include "render/vulkan/gpu.hpp"

namespace karst {

/// Makes the multisampled render pass of one subpass that `plain` describes, with one attachment
/// more, into which its depth is resolved. The GPU must be able to.
[[nodiscard]] Owned<VkRenderPass> make_pass_with_depth_resolve(const Gpu& gpu,
                                                               const VkRenderPassCreateInfo& plain,
                                                               std::uint32_t view_mask);

}  // namespace karst
