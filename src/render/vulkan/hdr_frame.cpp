#include "render/vulkan/hdr_frame.hpp"

namespace karst {
namespace {

constexpr VkFormat hdr_format = VK_FORMAT_R16G16B16A16_SFLOAT;
constexpr VkImageLayout sampled_layout = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL,
                        copied_layout = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                        tested_layout = VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL;
constexpr VkPipelineStageFlags any_stage =
    VK_PIPELINE_STAGE_ALL_GRAPHICS_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT;
constexpr VkAccessFlags any_access = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT;

/// Colour comes last, after any depth. Each pass needs the one before, so each waits for all of it.
Owned<VkRenderPass> make_offscreen_pass(const Gpu& gpu, std::uint32_t views,
                                        const std::vector<VkAttachmentDescription>& attachments) {
    const auto count = static_cast<std::uint32_t>(attachments.size());
    const VkAttachmentReference depth{0, tested_layout},
        color{count - 1, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
    const VkSubpassDescription subpass{.colorAttachmentCount = 1,
                                       .pColorAttachments = &color,
                                       .pDepthStencilAttachment = count > 1 ? &depth : nullptr};
    const std::array<VkSubpassDependency, 2> dependencies = {
        {{VK_SUBPASS_EXTERNAL, 0, any_stage, VK_PIPELINE_STAGE_ALL_GRAPHICS_BIT,
          VK_ACCESS_MEMORY_WRITE_BIT, any_access, 0},
         {0, VK_SUBPASS_EXTERNAL, VK_PIPELINE_STAGE_ALL_GRAPHICS_BIT, any_stage,
          VK_ACCESS_MEMORY_WRITE_BIT, any_access, 0}}};
    const Multiview multiview(views);
    return KARST_MAKE(gpu, RenderPass,
                      {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                       .pNext = multiview.chain(),
                       .attachmentCount = count,
                       .pAttachments = attachments.data(),
                       .subpassCount = 1,
                       .pSubpasses = &subpass,
                       .dependencyCount = dependencies.size(),
                       .pDependencies = dependencies.data()});
}

VkAttachmentDescription stored(VkFormat format, VkSampleCountFlagBits samples,
                               VkAttachmentLoadOp load, VkImageLayout layout) {
    return {
        .format = format,
        .samples = samples,
        .loadOp = load,
        .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
        .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
        .stencilStoreOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
        .initialLayout = load == VK_ATTACHMENT_LOAD_OP_LOAD ? layout : VK_IMAGE_LAYOUT_UNDEFINED,
        .finalLayout = layout};
}

void change_layout(VkCommandBuffer commands, VkImage image, VkImageLayout from, VkImageLayout to) {
    const VkImageMemoryBarrier barrier{
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask = any_access,
        .oldLayout = from,
        .newLayout = to,
        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .image = image,
        .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, VK_REMAINING_ARRAY_LAYERS}};
    vkCmdPipelineBarrier(commands, any_stage, any_stage, 0, 0, nullptr, 0, nullptr, 1, &barrier);
}

}  // namespace

HdrFrame::HdrFrame(const Gpu& gpu, const PassOptions& options, VkDescriptorSetLayout frame_layout,
                   const PipelineTarget& last)
    : gpu_(gpu),
      views_(options.views),
      samples_(samples_within(gpu, options.samples)),
      first_pass_(make_offscreen_pass(
          gpu, views_,
          {stored(depth_format_of(gpu), samples_, VK_ATTACHMENT_LOAD_OP_CLEAR, tested_layout),
           stored(hdr_format, samples_, VK_ATTACHMENT_LOAD_OP_DONT_CARE, copied_layout)})),
      second_pass_(make_offscreen_pass(
          gpu, views_,
          {stored(depth_format_of(gpu), samples_, VK_ATTACHMENT_LOAD_OP_LOAD, tested_layout),
           stored(hdr_format, samples_, VK_ATTACHMENT_LOAD_OP_LOAD, copied_layout)})),
      filter_pass_(make_offscreen_pass(gpu, views_,
                                       {stored(hdr_format, VK_SAMPLE_COUNT_1_BIT,
                                               VK_ATTACHMENT_LOAD_OP_DONT_CARE, sampled_layout)})),
      input_layout_(gpu,
                    std::vector(FilterInputs().size(), VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER)),
      layout_(make_pipeline_layout(gpu, {frame_layout, input_layout_.handle()})),
      tone_map_(last.make({.shading = tone_map_shading, .layout = layout_})),
      sampler_(KARST_MAKE(gpu, Sampler,
                          {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                           .magFilter = VK_FILTER_LINEAR,
                           .minFilter = VK_FILTER_LINEAR,
                           .addressModeU = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                           .addressModeV = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE})) {
    for (std::size_t i = 0; i < filters_.size(); ++i)
        filters_[i] = filter_pipelines().make({.shading = filter_shadings[i], .layout = layout_});
}

bool HdrFrame::fit(const Target& target) {
    drawn_ = {target.drawn().width, target.drawn().height};
    const glm::uvec2 size(target.extent.width, target.extent.height);
    if (size == size_) return false;
    gpu_.wait_idle();
    size_ = {};  // So that the next frame tries again, if memory runs out.
    make_images(size);
    size_ = size;
    return true;
}

void HdrFrame::make_images(glm::uvec2 size) {
    const auto framebuffer = [&](VkRenderPass pass, const std::vector<VkImageView>& views,
                                 glm::uvec2 pixels) {
        return KARST_MAKE(gpu_, Framebuffer,
                          {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                           .renderPass = pass,
                           .attachmentCount = static_cast<std::uint32_t>(views.size()),
                           .pAttachments = views.data(),
                           .width = pixels.x,
                           .height = pixels.y,
                           .layers = 1});
    };
    color_ = GpuImage(gpu_, {hdr_format, {size.x, size.y}, views_, 1, samples_},
                      VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT);
    depth_ = GpuImage(gpu_, {depth_format_of(gpu_), {size.x, size.y}, views_, 1, samples_},
                      VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT);
    framebuffer_ = framebuffer(first_pass_, {depth_.view, color_.view}, size);
    for (std::size_t i = 0; i < images_.size(); ++i) {
        const glm::uvec2 pixels = post_image::size_of(i, size);
        images_[i].image =
            GpuImage(gpu_, {hdr_format, {pixels.x, pixels.y}, views_},
                     VK_IMAGE_USAGE_SAMPLED_BIT |
                         (i < post_image::shafts ? VK_IMAGE_USAGE_TRANSFER_DST_BIT
                                                 : VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT));
        if (i >= post_image::shafts)
            images_[i].framebuffer = framebuffer(filter_pass_, {images_[i].image.view}, pixels);
    }
    const auto set_of = [&](FilterInputs inputs) {
        return input_layout_.make_set(
            {binding(inputs[0]), binding(inputs[1]), binding(inputs[2]), binding(inputs[3])});
    };
    for (std::size_t i = post_image::shafts; i < images_.size(); ++i)
        images_[i].inputs = set_of(step_for(i).inputs);
    tone_map_inputs_ = set_of(tone_map_inputs);
    // Every one must be fit to be bound, even if its pass is switched off.
    gpu_.run_now([&](VkCommandBuffer commands) {
        for (const PostImage& one : images_)
            change_layout(commands, one.image.handle, VK_IMAGE_LAYOUT_UNDEFINED, sampled_layout);
    });
}

void HdrFrame::begin(VkCommandBuffer commands, bool is_fresh) const {
    begin_pass(commands, is_fresh ? first_pass_ : second_pass_, framebuffer_, {drawn_.x, drawn_.y});
}

void HdrFrame::resolve(VkCommandBuffer commands, std::size_t image) const {
    constexpr VkImageLayout written = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    vkCmdEndRenderPass(commands);
    VkImage to = images_[image].image.handle;
    change_layout(commands, to, VK_IMAGE_LAYOUT_UNDEFINED, written);
    const VkImageSubresourceLayers layers{VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, views_};
    if (samples_ == VK_SAMPLE_COUNT_1_BIT) {
        const VkImageCopy region{layers, {}, layers, {}, {drawn_.x, drawn_.y, 1}};
        vkCmdCopyImage(commands, color_.handle, copied_layout, to, written, 1, &region);
    } else {
        const VkImageResolve region{layers, {}, layers, {}, {drawn_.x, drawn_.y, 1}};
        vkCmdResolveImage(commands, color_.handle, copied_layout, to, written, 1, &region);
    }
    change_layout(commands, to, written, sampled_layout);
}

void HdrFrame::filter(VkCommandBuffer commands, VkDescriptorSet frame_set,
                      std::size_t image) const {
    // As drawn_texels in shaders/screen.glsl.
    const glm::uvec2 area(glm::max(glm::floor(glm::vec2(post_image::size_of(image, size_)) *
                                                  (glm::vec2(drawn_) / glm::vec2(size_)) +
                                              0.51F),
                                   1.F));
    begin_pass(commands, filter_pass_, images_[image].framebuffer, {area.x, area.y});
    draw(commands, filters_[static_cast<std::size_t>(step_for(image).filter)], frame_set,
         images_[image].inputs);
    vkCmdEndRenderPass(commands);
}

void HdrFrame::draw(VkCommandBuffer commands, VkPipeline pipeline, VkDescriptorSet frame_set,
                    const DescriptorSet& inputs) const {
    const std::array sets = {frame_set, inputs.handle};
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout_, 0, sets.size(),
                            sets.data(), 0, nullptr);
    vkCmdDraw(commands, 6, 1, 0, 0);
}

}  // namespace karst
