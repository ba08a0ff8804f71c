#pragma once
#include "render/vulkan/render_pass.hpp"

namespace karst {

/// Copies the middle of the first view of `from`, which has just been drawn and stays a colour
/// attachment, so that it fills `to`.
void mirror(VkCommandBuffer commands, const Target& from, const Target& to);

}  // namespace karst
