// A GPU that fails.
#include <vulkan/vulkan.h>

#include "faults.hpp"

VkResult vkQueueSubmit(VkQueue queue, uint32_t count, const VkSubmitInfo* submits, VkFence fence) {
    return holds("device_lost") ? VK_ERROR_DEVICE_LOST
                                : REAL(vkQueueSubmit)(queue, count, submits, fence);
}

VkResult vkCreateSwapchainKHR(VkDevice device, const VkSwapchainCreateInfoKHR* info,
                              const VkAllocationCallbacks* allocator, VkSwapchainKHR* swapchain) {
    return holds("no-window") ? VK_ERROR_INITIALIZATION_FAILED
                              : REAL(vkCreateSwapchainKHR)(device, info, allocator, swapchain);
}

/// With "window-busy" the display never lets go of the image, so what should signal that never
/// does.
VkResult vkAcquireNextImageKHR(VkDevice device, VkSwapchainKHR swapchain, uint64_t timeout,
                               VkSemaphore semaphore, VkFence fence, uint32_t* index) {
    if (holds("window-lost")) return VK_ERROR_SURFACE_LOST_KHR;
    if (!holds("window-busy"))
        return REAL(vkAcquireNextImageKHR)(device, swapchain, timeout, semaphore, fence, index);
    *index = 0;
    return VK_SUCCESS;
}

VkResult vkAllocateMemory(VkDevice device, const VkMemoryAllocateInfo* info,
                          const VkAllocationCallbacks* allocator, VkDeviceMemory* memory) {
    return holds("gpu_full") ? VK_ERROR_OUT_OF_DEVICE_MEMORY
                             : REAL(vkAllocateMemory)(device, info, allocator, memory);
}
