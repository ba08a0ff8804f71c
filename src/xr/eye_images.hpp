#pragma once
#include "render/vulkan/resources.hpp"
#include "xr/runtime.hpp"

namespace karst {

/// A swapchain of the runtime's, with a layer for each eye.
class EyeImages {
public:
    struct Picture {
        VkImage image;
        Owned<VkImageView> view;
    };

    /// The session and the GPU must outlive this.
    EyeImages(XrSession session, const Gpu& gpu, VkFormat format, VkExtent2D extent,
              XrSwapchainUsageFlags usage);

    /// The next one to draw into, until `release`.
    [[nodiscard]] const Picture& acquire() const;
    void release() const;

    [[nodiscard]] XrSwapchainSubImage part(std::uint32_t eye, VkExtent2D area) const {
        return {
            handle_,
            {{}, {static_cast<std::int32_t>(area.width), static_cast<std::int32_t>(area.height)}},
            eye};
    }

private:
    Owned<XrSwapchain> handle_;
    std::vector<Picture> pictures_;
};

}  // namespace karst
