#include "xr/eye_images.hpp"

namespace karst {

EyeImages::EyeImages(XrSession session, const Gpu& gpu, VkFormat format, VkExtent2D extent,
                     XrSwapchainUsageFlags usage) {
    const bool is_depth = format == VK_FORMAT_D32_SFLOAT;
    const XrSwapchainCreateInfo info{.type = XR_TYPE_SWAPCHAIN_CREATE_INFO,
                                     .usageFlags = usage,
                                     .format = format,
                                     .sampleCount = 1,
                                     .width = extent.width,
                                     .height = extent.height,
                                     .faceCount = 1,
                                     .arraySize = 2,
                                     .mipCount = 1};
    XrSwapchain swapchain{};
    check(xrCreateSwapchain(session, &info, &swapchain), "xrCreateSwapchain");
    handle_ = {swapchain, xrDestroySwapchain};
    const auto list = [&](std::uint32_t room, std::uint32_t* count,
                          XrSwapchainImageVulkan2KHR* images) {
        return xrEnumerateSwapchainImages(swapchain, room, count,
                                          reinterpret_cast<XrSwapchainImageBaseHeader*>(images));
    };
    for (const auto& made :
         enumerate_xr("xrEnumerateSwapchainImages",
                      XrSwapchainImageVulkan2KHR{XR_TYPE_SWAPCHAIN_IMAGE_VULKAN2_KHR}, list))
        pictures_.push_back({made.image, make_view(gpu, made.image, {format, extent, 2},
                                                   is_depth ? VK_IMAGE_ASPECT_DEPTH_BIT
                                                            : VK_IMAGE_ASPECT_COLOR_BIT)});
}

const EyeImages::Picture& EyeImages::acquire() const {
    const XrSwapchainImageAcquireInfo next{XR_TYPE_SWAPCHAIN_IMAGE_ACQUIRE_INFO};
    std::uint32_t index = 0;
    check(xrAcquireSwapchainImage(handle_, &next, &index), "xrAcquireSwapchainImage");
    const XrSwapchainImageWaitInfo wait{XR_TYPE_SWAPCHAIN_IMAGE_WAIT_INFO, nullptr,
                                        XR_INFINITE_DURATION};
    check(xrWaitSwapchainImage(handle_, &wait), "xrWaitSwapchainImage");
    return pictures_.at(index);
}

void EyeImages::release() const {
    const XrSwapchainImageReleaseInfo info{XR_TYPE_SWAPCHAIN_IMAGE_RELEASE_INFO};
    check(xrReleaseSwapchainImage(handle_, &info), "xrReleaseSwapchainImage");
}

}  // namespace karst
