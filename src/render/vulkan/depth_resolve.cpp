#include "render/vulkan/depth_resolve.hpp"

#include <span>

namespace karst {

Owned<VkRenderPass> make_pass_with_depth_resolve(const Gpu& gpu,
                                                 const VkRenderPassCreateInfo& plain,
                                                 std::uint32_t view_mask) {
    const VkSubpassDescription& subpass = *plain.pSubpasses;
    std::vector<VkAttachmentDescription2> attachments;
    for (const VkAttachmentDescription& a : std::span(plain.pAttachments, plain.attachmentCount)) {
        attachments.push_back({VK_STRUCTURE_TYPE_ATTACHMENT_DESCRIPTION_2, nullptr, a.flags,
                               a.format, a.samples, a.loadOp, a.storeOp, a.stencilLoadOp,
                               a.stencilStoreOp, a.initialLayout, a.finalLayout});
    }
    VkAttachmentDescription2 kept = attachments[subpass.pDepthStencilAttachment->attachment];
    kept.samples = VK_SAMPLE_COUNT_1_BIT;
    kept.loadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE;
    kept.storeOp = VK_ATTACHMENT_STORE_OP_STORE;
    attachments.push_back(kept);

    const auto reference = [](const VkAttachmentReference& r) {
        return VkAttachmentReference2{VK_STRUCTURE_TYPE_ATTACHMENT_REFERENCE_2, nullptr,
                                      r.attachment, r.layout};
    };
    const VkAttachmentReference2 color = reference(*subpass.pColorAttachments),
                                 resolved = reference(*subpass.pResolveAttachments),
                                 depth = reference(*subpass.pDepthStencilAttachment),
                                 resolved_depth = reference({plain.attachmentCount, depth.layout});
    // Every device that resolves depth can take the first sample.
    const VkSubpassDescriptionDepthStencilResolve resolve{
        VK_STRUCTURE_TYPE_SUBPASS_DESCRIPTION_DEPTH_STENCIL_RESOLVE, nullptr,
        VK_RESOLVE_MODE_SAMPLE_ZERO_BIT, VK_RESOLVE_MODE_SAMPLE_ZERO_BIT, &resolved_depth};
    const VkSubpassDescription2 only{.sType = VK_STRUCTURE_TYPE_SUBPASS_DESCRIPTION_2,
                                     .pNext = &resolve,
                                     .viewMask = view_mask,
                                     .colorAttachmentCount = 1,
                                     .pColorAttachments = &color,
                                     .pResolveAttachments = &resolved,
                                     .pDepthStencilAttachment = &depth};
    const VkSubpassDependency& d = *plain.pDependencies;
    const VkSubpassDependency2 dependency{VK_STRUCTURE_TYPE_SUBPASS_DEPENDENCY_2,
                                          nullptr,
                                          d.srcSubpass,
                                          d.dstSubpass,
                                          d.srcStageMask,
                                          d.dstStageMask,
                                          d.srcAccessMask,
                                          d.dstAccessMask};
    const auto create = reinterpret_cast<PFN_vkCreateRenderPass2KHR>(
        vkGetDeviceProcAddr(gpu.device(), "vkCreateRenderPass2KHR"));
    return gpu.make(
        create, vkDestroyRenderPass,
        VkRenderPassCreateInfo2{VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO_2, nullptr, 0,
                                static_cast<std::uint32_t>(attachments.size()), attachments.data(),
                                1, &only, 1, &dependency, view_mask != 0 ? 1U : 0U, &view_mask},
        "vkCreateRenderPass2KHR");
}

}  // namespace karst
