// Buffers and images, each with memory of its own: the renderer has few, and they are large.
#pragma once
#include <algorithm>
#include <cstddef>
#include <span>

#include "core/image.hpp"
#include "render/vulkan/gpu.hpp"

namespace karst {

enum class Memory : std::uint8_t {
    device,
    host,      ///< For the CPU to write. It may be uncached, and then is very slow to read.
    readback,  ///< For the CPU to read.
};

struct Buffer {
    Buffer() = default;
    Buffer(const Gpu& gpu, std::size_t bytes, VkBufferUsageFlags usage, Memory where);

    Owned<VkDeviceMemory> memory;
    Owned<VkBuffer> handle;
    std::size_t size = 0;
    std::byte* mapped = nullptr;  ///< Coherent; null in device memory.
};

/// A buffer in device memory that holds `bytes`. Waits for the copy.
[[nodiscard]] Buffer upload_buffer(const Gpu& gpu, std::span<const std::byte> bytes,
                                   VkBufferUsageFlags usage);

/// Host memory for what lasts one frame, handed out in order.
class FrameMemory {
public:
    struct Piece {
        VkBuffer buffer;
        VkDeviceSize offset;
        std::byte* data;
    };

    explicit FrameMemory(const Gpu& gpu) : gpu_(&gpu) {}

    [[nodiscard]] Piece take(std::size_t bytes);
    template <class T>
    [[nodiscard]] Piece copy(std::span<T> values) {
        const Piece piece = take(values.size_bytes());
        std::ranges::copy(std::as_bytes(values), piece.data);
        return piece;
    }
    /// Once the GPU has finished the frame.
    void reset();

private:
    const Gpu* gpu_;
    std::vector<Buffer> blocks_;
    std::size_t used_ = 0;  ///< Of the last block.
};

struct ImageShape {
    VkFormat format;
    VkExtent2D extent;
    std::uint32_t layers = 1;
    std::uint32_t levels = 1;
    VkSampleCountFlagBits samples = VK_SAMPLE_COUNT_1_BIT;
};

/// A view of the whole image, always as an array.
[[nodiscard]] Owned<VkImageView> make_view(const Gpu& gpu, VkImage image, const ImageShape& shape,
                                           VkImageAspectFlags aspect);

struct GpuImage {
    GpuImage() = default;
    GpuImage(const Gpu& gpu, const ImageShape& shape, VkImageUsageFlags usage);

    Owned<VkDeviceMemory> memory;
    Owned<VkImage> handle;
    Owned<VkImageView> view;
};

/// An array texture from `levels[level][layer]`. Waits for the copy.
[[nodiscard]] GpuImage upload_texture(const Gpu& gpu, const std::vector<std::vector<Image>>& levels,
                                      VkFormat format);

/// Over `area` from the top left. The first attachment is cleared to the farthest depth.
void begin_pass(VkCommandBuffer commands, VkRenderPass pass, VkFramebuffer framebuffer,
                VkExtent2D area);

/// Makes what transfers wrote visible to `access` in `stages`.
void after_transfer(VkCommandBuffer commands, VkPipelineStageFlags stages, VkAccessFlags access);

}  // namespace karst
