// A GPU that fails.
#include <vulkan/vulkan.h>

#include "mishaps.hpp"

VkResult vkQueueSubmit(VkQueue queue, uint32_t count, const VkSubmitInfo* submits, VkFence fence) {
    return holds("device_lost") ? VK_ERROR_DEVICE_LOST
                                : REAL(vkQueueSubmit)(queue, count, submits, fence);
}

VkResult vkAllocateMemory(VkDevice device, const VkMemoryAllocateInfo* info,
                          const VkAllocationCallbacks* allocator, VkDeviceMemory* memory) {
    return holds("gpu_full") ? VK_ERROR_OUT_OF_DEVICE_MEMORY
                             : REAL(vkAllocateMemory)(device, info, allocator, memory);
}
