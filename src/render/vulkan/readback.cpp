#include "render/vulkan/readback.hpp"

namespace karst {

static_assert(sizeof(Color) == sizeof(float), "a view's colours and its depths take the same room");

Readback::Readback(const Gpu& gpu, const PassOptions& options, VkExtent2D extent)
    : gpu_(gpu), options_(options), extent_(extent) {
    color_ = GpuImage(gpu, {options.format, extent, options.views},
                      VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT);
    if (options.keeps_depth)
        depth_ =
            GpuImage(gpu, {VK_FORMAT_D32_SFLOAT, extent, options.views},
                     VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT);
    bytes_ = Buffer(gpu, view_bytes() * options.views * (options.keeps_depth ? 2 : 1),
                    VK_BUFFER_USAGE_TRANSFER_DST_BIT, Memory::readback);
    copied_ = KARST_MAKE(gpu, Fence, {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO});
}

Readback::~Readback() {
    if (is_submitted_) vkWaitForFences(gpu_.device(), 1, copied_.address(), VK_TRUE, UINT64_MAX);
}

Target Readback::target() const {
    return {.image = color_.handle,
            .view = color_.view,
            .extent = extent_,
            .final_layout = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
            .depth = depth_.view};
}

void Readback::copy(VkCommandBuffer commands) const {
    const auto copy_from = [&](VkImage image, VkImageAspectFlags aspect, VkDeviceSize offset) {
        const VkBufferImageCopy region{.bufferOffset = offset,
                                       .imageSubresource = {aspect, 0, 0, options_.views},
                                       .imageExtent = {extent_.width, extent_.height, 1}};
        vkCmdCopyImageToBuffer(commands, image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, bytes_.handle,
                               1, &region);
    };
    copy_from(color_.handle, VK_IMAGE_ASPECT_COLOR_BIT, 0);
    if (options_.keeps_depth) {
        const VkImageMemoryBarrier barrier{
            .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
            .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
            .dstAccessMask = VK_ACCESS_TRANSFER_READ_BIT,
            .oldLayout = VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL,
            .newLayout = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
            .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
            .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
            .image = depth_.handle,
            .subresourceRange = {VK_IMAGE_ASPECT_DEPTH_BIT, 0, 1, 0, options_.views}};
        vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                             VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0, nullptr, 0, nullptr, 1,
                             &barrier);
        copy_from(depth_.handle, VK_IMAGE_ASPECT_DEPTH_BIT, view_bytes() * options_.views);
    }
    after_transfer(commands, VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT);
}

void Readback::note_submitted() {
    // With no work of its own, this signals once all before it is done.
    check(vkQueueSubmit(gpu_.queue(), 0, nullptr, copied_), "vkQueueSubmit");
    is_submitted_ = true;
}

void Readback::read(std::size_t layer, void* to) const {
    KARST_ASSERT(is_submitted_ && (layer + 1) * view_bytes() <= bytes_.size);
    check(vkWaitForFences(gpu_.device(), 1, copied_.address(), VK_TRUE, UINT64_MAX),
          "vkWaitForFences");
    std::memcpy(to, bytes_.mapped + layer * view_bytes(), view_bytes());
}

Image Readback::take_picture(std::size_t view) {
    Image image(static_cast<int>(extent_.width), static_cast<int>(extent_.height));
    read(view, image.pixels.data());
    if (options_.format != VK_FORMAT_B8G8R8A8_SRGB) return image;
    for (Color& pixel : image.pixels) std::swap(pixel.r, pixel.b);
    return image;
}

std::vector<float> Readback::depths(std::size_t view) const {
    std::vector<float> values(view_bytes() / sizeof(float));
    read(options_.views + view, values.data());
    return values;
}

}  // namespace karst
