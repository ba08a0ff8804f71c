#include "desktop/swapchain.hpp"

#include "core/error.hpp"

namespace karst {
namespace {

/// A hidden window may never give an image, and the game must still hear a request to quit.
constexpr std::uint64_t patience_ns = 250'000'000;

Owned<VkSemaphore> make_semaphore(const Gpu& gpu) {
    return KARST_MAKE(gpu, Semaphore, {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO});
}

VkPresentModeKHR present_mode(const Gpu& gpu, bool vsync) {
    const auto offered = enumerate<VkPresentModeKHR>(vkGetPhysicalDeviceSurfacePresentModesKHR,
                                                     gpu.physical(), gpu.surface());
    for (const VkPresentModeKHR mode :
         {VK_PRESENT_MODE_MAILBOX_KHR, VK_PRESENT_MODE_IMMEDIATE_KHR}) {
        if (!vsync && std::ranges::count(offered, mode) > 0) return mode;
    }
    return VK_PRESENT_MODE_FIFO_KHR;
}

}  // namespace

Swapchain::Swapchain(const Gpu& gpu, Use use) : gpu_(gpu), use_(use) {
    const auto formats = enumerate<VkSurfaceFormatKHR>(vkGetPhysicalDeviceSurfaceFormatsKHR,
                                                       gpu.physical(), gpu.surface());
    const auto found = std::ranges::find_if(formats, [](const VkSurfaceFormatKHR& f) {
        return f.format == VK_FORMAT_B8G8R8A8_SRGB || f.format == VK_FORMAT_R8G8B8A8_SRGB;
    });
    if (found == formats.end())
        throw Error({}, "the display offers no 8-bit sRGB format",
                    "set the screen to 24-bit colour");
    format_ = *found;
    for (Owned<VkSemaphore>& semaphore : acquired_) semaphore = make_semaphore(gpu);
    released_ = KARST_MAKE(gpu, Fence, {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO});
}

Swapchain::~Swapchain() {
    gpu_.wait_idle();
    if (awaits_release_)
        vkWaitForFences(gpu_.device(), 1, released_.address(), VK_TRUE, patience_ns);
}

bool Swapchain::rebuild() {
    gpu_.wait_idle();
    const VkPresentModeKHR mode = present_mode(gpu_, vsync_);
    VkSurfaceCapabilitiesKHR can{};
    check(vkGetPhysicalDeviceSurfaceCapabilitiesKHR(gpu_.physical(), gpu_.surface(), &can),
          "vkGetPhysicalDeviceSurfaceCapabilitiesKHR");
    extent_ = {std::clamp(wanted_.width, can.minImageExtent.width, can.maxImageExtent.width),
               std::clamp(wanted_.height, can.minImageExtent.height, can.maxImageExtent.height)};
    if (extent_.width == 0 || extent_.height == 0) return false;

    if (use_ == Use::mirror && (can.supportedUsageFlags & VK_IMAGE_USAGE_TRANSFER_DST_BIT) == 0)
        throw Error({}, "the window's images cannot be copied into", "update the GPU's driver");
    pictures_.clear();
    const VkCompositeAlphaFlagsKHR first_alpha =
        can.supportedCompositeAlpha & ~(can.supportedCompositeAlpha - 1);
    handle_ = KARST_MAKE(
        gpu_, SwapchainKHR,
        {.sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
         .surface = gpu_.surface(),
         .minImageCount = std::clamp(3U, can.minImageCount,
                                     can.maxImageCount == 0 ? UINT32_MAX : can.maxImageCount),
         .imageFormat = format_.format,
         .imageColorSpace = format_.colorSpace,
         .imageExtent = extent_,
         .imageArrayLayers = 1,
         .imageUsage =
             VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT |
             (use_ == Use::mirror ? VkImageUsageFlags{VK_IMAGE_USAGE_TRANSFER_DST_BIT} : 0U),
         .preTransform = can.currentTransform,
         .compositeAlpha = static_cast<VkCompositeAlphaFlagBitsKHR>(first_alpha),
         .presentMode = mode,
         .clipped = VK_TRUE,
         .oldSwapchain = handle_});
    for (VkImage image :
         enumerate<VkImage>(vkGetSwapchainImagesKHR, gpu_.device(), VkSwapchainKHR{handle_})) {
        pictures_.push_back(
            {image, make_view(gpu_, image, {format_.format, extent_}, VK_IMAGE_ASPECT_COLOR_BIT),
             make_semaphore(gpu_)});
    }
    stale_ = false;
    return true;
}

bool Swapchain::ask_for_image(std::uint64_t nanoseconds, VkSemaphore semaphore, VkFence fence) {
    if (stale_ && !rebuild()) return false;
    const VkResult result =
        vkAcquireNextImageKHR(gpu_.device(), handle_, nanoseconds, semaphore, fence, &current_);
    stale_ = result == VK_ERROR_OUT_OF_DATE_KHR || result == VK_SUBOPTIMAL_KHR;
    if (result == VK_ERROR_OUT_OF_DATE_KHR || result == VK_TIMEOUT || result == VK_NOT_READY)
        return false;
    check(result, "vkAcquireNextImageKHR");
    return true;
}

std::optional<Target> Swapchain::acquire(VkExtent2D pixels, bool vsync) {
    if (pixels.width == 0 || pixels.height == 0) return std::nullopt;
    stale_ = stale_ || pixels.width != wanted_.width || pixels.height != wanted_.height ||
             vsync != vsync_;
    wanted_ = pixels;
    vsync_ = vsync;
    VkSemaphore acquired{};
    if (use_ == Use::drawing) {
        acquired = acquired_[turn_];
        if (!ask_for_image(patience_ns, acquired, {})) return std::nullopt;
        turn_ = (turn_ + 1) % acquired_.size();
    } else {
        // The display may still be showing the image. It is kept until a later frame finds it free.
        awaits_release_ = awaits_release_ || ask_for_image(0, {}, released_);
        const VkResult status =
            awaits_release_ ? vkGetFenceStatus(gpu_.device(), released_) : VK_NOT_READY;
        check(status, "vkGetFenceStatus");
        if (status == VK_NOT_READY) return std::nullopt;
        check(vkResetFences(gpu_.device(), 1, released_.address()), "vkResetFences");
        awaits_release_ = false;
    }
    const Picture& picture = pictures_[current_];
    return Target{picture.image, picture.view, extent_, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR,
                  acquired,      picture.drawn};
}

void Swapchain::present() {
    const VkPresentInfoKHR info{.sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                                .waitSemaphoreCount = 1,
                                .pWaitSemaphores = pictures_[current_].drawn.address(),
                                .swapchainCount = 1,
                                .pSwapchains = handle_.address(),
                                .pImageIndices = &current_};
    const VkResult result = vkQueuePresentKHR(gpu_.queue(), &info);
    stale_ = stale_ || result != VK_SUCCESS;
    if (result != VK_ERROR_OUT_OF_DATE_KHR) check(result, "vkQueuePresentKHR");
}

}  // namespace karst
