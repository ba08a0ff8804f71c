#include "render/vulkan/mirror.hpp"

namespace karst {

void mirror(VkCommandBuffer commands, const Target& from, const Target& to) {
    const auto change = [&](VkImage image, VkImageLayout before, VkImageLayout after) {
        const VkImageMemoryBarrier barrier{
            .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
            .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
            .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
            .oldLayout = before,
            .newLayout = after,
            .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
            .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
            .image = image,
            .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
        vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                             VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, nullptr, 0, nullptr, 1,
                             &barrier);
    };
    const VkExtent2D area = from.drawn();
    const double zoom =
        std::min(1.0 * area.width / to.extent.width, 1.0 * area.height / to.extent.height);
    const auto edge = [&](std::uint32_t whole, std::uint32_t wanted, int side) {
        return static_cast<std::int32_t>((whole + side * std::max(wanted * zoom, 1.0)) / 2);
    };
    const VkImageSubresourceLayers first{VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
    const VkImageBlit region{
        first,
        {{edge(area.width, to.extent.width, -1), edge(area.height, to.extent.height, -1), 0},
         {edge(area.width, to.extent.width, 1), edge(area.height, to.extent.height, 1), 1}},
        first,
        {{},
         {static_cast<std::int32_t>(to.extent.width), static_cast<std::int32_t>(to.extent.height),
          1}}};
    change(from.image, from.final_layout, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
    change(to.image, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    vkCmdBlitImage(commands, from.image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, to.image,
                   VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &region, VK_FILTER_LINEAR);
    change(from.image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, from.final_layout);
    change(to.image, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, to.final_layout);
}

}  // namespace karst
