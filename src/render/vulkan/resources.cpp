#include "render/vulkan/resources.hpp"

#include "core/error.hpp"

namespace karst {
namespace {

constexpr std::size_t frame_block_bytes = std::size_t{4} << 20;

/// Takes a memory type with `wished` as well, if there is one.
Owned<VkDeviceMemory> allocate(const Gpu& gpu, const VkMemoryRequirements& needs,
                               VkMemoryPropertyFlags required, VkMemoryPropertyFlags wished) {
    VkPhysicalDeviceMemoryProperties offered{};
    vkGetPhysicalDeviceMemoryProperties(gpu.physical(), &offered);
    for (const VkMemoryPropertyFlags flags : {required | wished, required}) {
        for (std::uint32_t type = 0; type < offered.memoryTypeCount; ++type) {
            if ((needs.memoryTypeBits >> type & 1) == 0 ||
                (offered.memoryTypes[type].propertyFlags & flags) != flags)
                continue;
            return gpu.make(vkAllocateMemory, vkFreeMemory,
                            {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                             .allocationSize = needs.size,
                             .memoryTypeIndex = type},
                            "vkAllocateMemory");
        }
    }
    throw Error({}, "the GPU has no suitable kind of memory", "update its driver");
}

VkImageSubresourceRange whole(VkImageAspectFlags aspect) {
    return {aspect, 0, VK_REMAINING_MIP_LEVELS, 0, VK_REMAINING_ARRAY_LAYERS};
}

}  // namespace

Buffer::Buffer(const Gpu& gpu, std::size_t bytes, VkBufferUsageFlags usage, Memory where)
    : size(bytes) {
    handle =
        KARST_MAKE(gpu, Buffer,
                   {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = bytes, .usage = usage});
    VkMemoryRequirements needs{};
    vkGetBufferMemoryRequirements(gpu.device(), handle, &needs);
    memory = allocate(gpu, needs,
                      where != Memory::device ? VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT |
                                                    VK_MEMORY_PROPERTY_HOST_COHERENT_BIT
                                              : VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT,
                      where == Memory::readback ? VK_MEMORY_PROPERTY_HOST_CACHED_BIT : 0);
    check(vkBindBufferMemory(gpu.device(), handle, memory, 0), "vkBindBufferMemory");
    if (where == Memory::device) return;
    void* data = nullptr;
    check(vkMapMemory(gpu.device(), memory, 0, VK_WHOLE_SIZE, 0, &data), "vkMapMemory");
    mapped = static_cast<std::byte*>(data);
}

Buffer upload_buffer(const Gpu& gpu, std::span<const std::byte> bytes, VkBufferUsageFlags usage) {
    Buffer buffer(gpu, bytes.size(), usage | VK_BUFFER_USAGE_TRANSFER_DST_BIT, Memory::device);
    FrameMemory staging(gpu);
    gpu.run_now([&](VkCommandBuffer commands) {
        const FrameMemory::Piece piece = staging.copy(bytes);
        const VkBufferCopy region{piece.offset, 0, bytes.size()};
        vkCmdCopyBuffer(commands, piece.buffer, buffer.handle, 1, &region);
        after_transfer(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_ACCESS_MEMORY_READ_BIT);
    });
    return buffer;
}

FrameMemory::Piece FrameMemory::take(std::size_t bytes) {
    bytes = (bytes + 15) / 16 * 16;
    if (blocks_.empty() || used_ + bytes > blocks_.back().size) {
        blocks_.emplace_back(*gpu_, std::max(bytes, frame_block_bytes),
                             VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT |
                                 VK_BUFFER_USAGE_INDEX_BUFFER_BIT |
                                 VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT,
                             Memory::host);
        used_ = 0;
    }
    const std::size_t offset = std::exchange(used_, used_ + bytes);
    return {blocks_.back().handle, offset, blocks_.back().mapped + offset};
}

void FrameMemory::reset() {
    if (blocks_.size() > 1) blocks_.resize(1);
    used_ = 0;
}

Owned<VkImageView> make_view(const Gpu& gpu, VkImage image, const ImageShape& shape,
                             VkImageAspectFlags aspect) {
    return KARST_MAKE(gpu, ImageView,
                      {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                       .image = image,
                       .viewType = VK_IMAGE_VIEW_TYPE_2D_ARRAY,
                       .format = shape.format,
                       .subresourceRange = whole(aspect)});
}

GpuImage::GpuImage(const Gpu& gpu, const ImageShape& shape, VkImageUsageFlags usage) {
    handle = KARST_MAKE(gpu, Image,
                        {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                         .imageType = VK_IMAGE_TYPE_2D,
                         .format = shape.format,
                         .extent = {shape.extent.width, shape.extent.height, 1},
                         .mipLevels = shape.levels,
                         .arrayLayers = shape.layers,
                         .samples = shape.samples,
                         .usage = usage});
    VkMemoryRequirements needs{};
    vkGetImageMemoryRequirements(gpu.device(), handle, &needs);
    // A tiled GPU need never give a transient attachment real memory.
    const bool transient = (usage & VK_IMAGE_USAGE_TRANSIENT_ATTACHMENT_BIT) != 0;
    memory = allocate(gpu, needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT,
                      transient ? VK_MEMORY_PROPERTY_LAZILY_ALLOCATED_BIT : 0);
    check(vkBindImageMemory(gpu.device(), handle, memory, 0), "vkBindImageMemory");
    const bool depth = (usage & VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT) != 0;
    view = make_view(gpu, handle, shape,
                     depth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT);
}

GpuImage upload_texture(const Gpu& gpu, const std::vector<std::vector<Image>>& levels,
                        VkFormat format) {
    const auto extent_of = [](const Image& image) {
        return VkExtent3D{static_cast<std::uint32_t>(image.width),
                          static_cast<std::uint32_t>(image.height), 1};
    };
    const VkExtent3D extent = extent_of(levels[0][0]);
    const ImageShape shape{format,
                           {extent.width, extent.height},
                           static_cast<std::uint32_t>(levels[0].size()),
                           static_cast<std::uint32_t>(levels.size())};
    GpuImage texture(gpu, shape, VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT);
    FrameMemory staging(gpu);
    gpu.run_now([&](VkCommandBuffer commands) {
        VkImageMemoryBarrier barrier{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                     .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                     .newLayout = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
                                     .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                     .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                     .image = texture.handle,
                                     .subresourceRange = whole(VK_IMAGE_ASPECT_COLOR_BIT)};
        vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT,
                             VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0, nullptr, 0, nullptr, 1,
                             &barrier);
        for (std::uint32_t level = 0; level < shape.levels; ++level) {
            for (std::uint32_t layer = 0; layer < shape.layers; ++layer) {
                const Image& image = levels[level][layer];
                const FrameMemory::Piece piece = staging.copy(std::span(image.pixels));
                const VkBufferImageCopy region{
                    .bufferOffset = piece.offset,
                    .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, level, layer, 1},
                    .imageExtent = extent_of(image)};
                vkCmdCopyBufferToImage(commands, piece.buffer, texture.handle, barrier.newLayout, 1,
                                       &region);
            }
        }
        barrier.srcAccessMask = std::exchange(barrier.dstAccessMask, VK_ACCESS_SHADER_READ_BIT);
        barrier.oldLayout =
            std::exchange(barrier.newLayout, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
        vkCmdPipelineBarrier(
            commands, VK_PIPELINE_STAGE_TRANSFER_BIT,
            VK_PIPELINE_STAGE_VERTEX_SHADER_BIT | VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT, 0, 0,
            nullptr, 0, nullptr, 1, &barrier);
    });
    return texture;
}

void begin_pass(VkCommandBuffer commands, VkRenderPass pass, VkFramebuffer framebuffer,
                VkExtent2D area) {
    const VkClearValue farthest{.depthStencil = {0, 0}};
    const VkRenderPassBeginInfo info{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                     .renderPass = pass,
                                     .framebuffer = framebuffer,
                                     .renderArea = {{0, 0}, area},
                                     .clearValueCount = 1,
                                     .pClearValues = &farthest};
    vkCmdBeginRenderPass(commands, &info, VK_SUBPASS_CONTENTS_INLINE);
    const VkViewport viewport{0, 0, static_cast<float>(area.width), static_cast<float>(area.height),
                              0, 1};
    vkCmdSetViewport(commands, 0, 1, &viewport);
    vkCmdSetScissor(commands, 0, 1, &info.renderArea);
}

void after_transfer(VkCommandBuffer commands, VkPipelineStageFlags stages, VkAccessFlags access) {
    const VkMemoryBarrier barrier{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                  .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                  .dstAccessMask = access};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, stages, 0, 1, &barrier, 0,
                         nullptr, 0, nullptr);
}

}  // namespace karst
