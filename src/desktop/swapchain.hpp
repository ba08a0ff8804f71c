#pragma once
#include <optional>

#include "render/vulkan/render_pass.hpp"
#include "view/mesh_table.hpp"

namespace karst {

/// The images that a window shows, remade whenever its size or vsync changes.
class Swapchain {
public:
    enum class Use : std::uint8_t {
        drawing,
        mirror,  ///< Its images are copied into, and neither the CPU nor the GPU ever waits for
                 ///< one.
    };

    /// `gpu` has the window's surface, and must outlive this.
    explicit Swapchain(const Gpu& gpu, Use use = Use::drawing);
    ~Swapchain();
    Swapchain(const Swapchain&) = delete;
    Swapchain& operator=(const Swapchain&) = delete;

    [[nodiscard]] VkFormat format() const { return format_.format; }

    /// The next image, to be drawn and then presented, or nothing if there is none for now.
    /// Call it after Renderer::wait_for_turn.
    [[nodiscard]] std::optional<Target> acquire(VkExtent2D pixels, bool vsync);
    void present();

private:
    struct Picture {
        VkImage image;
        Owned<VkImageView> view;
        Owned<VkSemaphore> drawn;
    };

    bool rebuild();
    /// Whether it has been given one, in `current_`.
    bool ask_for_image(std::uint64_t nanoseconds, VkSemaphore semaphore, VkFence fence);

    const Gpu& gpu_;
    Use use_;
    VkSurfaceFormatKHR format_{};
    VkExtent2D wanted_{}, extent_{};
    bool vsync_ = true, stale_ = true;
    Owned<VkSwapchainKHR> handle_;
    std::vector<Picture> pictures_;
    std::array<Owned<VkSemaphore>, frames_in_flight + 1> acquired_;
    Owned<VkFence> released_;  ///< By the display, of a mirror's image.
    bool awaits_release_ = false;
    std::size_t turn_ = 0;
    std::uint32_t current_ = 0;
};

}  // namespace karst
