#include "render/renderer.hpp"

#include <fmt/core.h>

#include <cstring>
#include <glm/matrix.hpp>

namespace karst {
namespace {

/// As `Frame` in shaders/frame.glsl. Positions are relative to a base near the eye, so that floats
/// are as fine at the edge of the world as at its middle.
struct Uniforms {
    std::array<glm::mat4, 2> to_clip, from_clip;
    std::array<glm::vec4, 2> eye;
    glm::ivec4 base;
    glm::vec4 towards_light, direct, ambient, zenith, horizon;
    glm::vec4 highlight;
    float reach, pixel_angle, seconds, wireframe;
};

Uniforms uniforms_of(const Frame& frame, VoxelPos base, VkExtent2D extent) {
    const Daylight light = daylight_at(frame.hour);
    Uniforms uniforms{.base = {base.x, base.y, base.z, 0},
                      .towards_light = {light.towards_light, 0},
                      .direct = {light.direct, 0},
                      .ambient = {light.ambient, 0},
                      .zenith = {light.zenith, 0},
                      .horizon = {light.horizon, 0},
                      .highlight = {corner_of(frame.highlight.value_or(base)) - corner_of(base),
                                    frame.highlight.has_value()},
                      .reach = static_cast<float>(frame.reach),
                      .pixel_angle = static_cast<float>(
                          (frame.cameras[0].top - frame.cameras[0].bottom) / extent.height),
                      .seconds = static_cast<float>(frame.seconds),
                      .wireframe = frame.wireframe ? 1.F : 0.F};
    for (std::size_t view = 0; view < frame.cameras.size(); ++view) {
        const Camera& camera = frame.cameras[view];
        uniforms.to_clip[view] = camera.projection();
        uniforms.from_clip[view] = glm::inverse(camera.projection());
        uniforms.eye[view] = {camera.eye - corner_of(base), 0};
    }
    return uniforms;
}

const MaterialAtlas& checked(const Gpu& gpu, const MaterialAtlas& atlas) {
    const std::uint32_t limit = gpu.properties().limits.maxImageArrayLayers;
    if (atlas.levels[0].size() <= limit) return atlas;
    throw Error({},
                fmt::format("the world has {} different textures, and this GPU holds {}",
                            atlas.levels[0].size(), limit),
                "use fewer pictures and two-colour patterns in the recipe");
}

}  // namespace

Renderer::Renderer(const Gpu& gpu, const MaterialTable& materials, const PassOptions& options)
    : Renderer(gpu, checked(gpu, MaterialAtlas(materials)), options) {}

Renderer::Renderer(const Gpu& gpu, const MaterialAtlas& atlas, const PassOptions& options)
    : gpu_(gpu),
      pass_(gpu, options),
      textures_(gpu, atlas.levels),
      looks_(upload_buffer(gpu, std::as_bytes(std::span(atlas.looks)),
                           VK_BUFFER_USAGE_STORAGE_BUFFER_BIT)),
      frame_layout_(gpu, {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                          VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER}),
      sky_layout_(make_pipeline_layout(gpu, {frame_layout_.handle()})),
      sky_(pass_.make_pipeline(
          {.shaders = "sky", .style = PipelineOptions::Style::background, .layout = sky_layout_})),
      terrain_(gpu, pass_, frame_layout_.handle()) {
    while (slots_.size() < frames_in_flight) {
        Buffer uniforms(gpu, sizeof(Uniforms), VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT, Memory::host);
        DescriptorSet set =
            frame_layout_.make_set({uniforms.handle, looks_.handle, textures_.binding()});
        slots_.push_back({gpu.make_commands(),
                          KARST_MAKE(gpu, Fence,
                                     {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO,
                                      .flags = VK_FENCE_CREATE_SIGNALED_BIT}),
                          FrameMemory(gpu), std::move(uniforms), std::move(set)});
    }
}

void Renderer::wait_for_turn() const {
    check(vkWaitForFences(gpu_.device(), 1, slots_[next_slot_].done.address(), VK_TRUE, UINT64_MAX),
          "vkWaitForFences");
}

FrameStats Renderer::draw(const Frame& frame, const Target& target) {
    KARST_ASSERT(frame.cameras.size() == pass_.options().views);
    wait_for_turn();
    Slot& slot = slots_[next_slot_];
    next_slot_ = (next_slot_ + 1) % slots_.size();
    slot.memory.reset();

    const VoxelPos base = origin_of(chunk_of(voxel_at(frame.cameras[0].eye)));
    const Uniforms uniforms = uniforms_of(frame, base, target.extent);
    std::memcpy(slot.uniforms.mapped, &uniforms, sizeof uniforms);
    meshes_.cull(frame.culling.empty() ? frame.cameras : frame.culling, frame.reach, base, list_);
    FrameStats stats{list_.chunks.size(), list_.triangles, 1};

    VkCommandBuffer commands = slot.commands;
    begin_commands(commands);
    terrain_.upload(commands, slot.memory, meshes_);
    slot.framebuffer = pass_.begin(commands, target);
    stats.draws += terrain_.draw(commands, slot.memory, slot.set.handle, list_);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, sky_);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, sky_layout_, 0, 1,
                            &slot.set.handle, 0, nullptr);
    vkCmdDraw(commands, 6, 1, 0, 0);
    if (frame.panels != nullptr && panels_)
        stats.draws += panels_->draw(commands, slot.memory, *frame.panels, target.extent);
    Pass::end(commands, target);
    check(vkEndCommandBuffer(commands), "vkEndCommandBuffer");

    const VkPipelineStageFlags wait_stage = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT;
    const VkSubmitInfo submit{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                              .waitSemaphoreCount = target.wait != VK_NULL_HANDLE ? 1U : 0U,
                              .pWaitSemaphores = &target.wait,
                              .pWaitDstStageMask = &wait_stage,
                              .commandBufferCount = 1,
                              .pCommandBuffers = &commands,
                              .signalSemaphoreCount = target.signal != VK_NULL_HANDLE ? 1U : 0U,
                              .pSignalSemaphores = &target.signal};
    check(vkResetFences(gpu_.device(), 1, slot.done.address()), "vkResetFences");
    check(vkQueueSubmit(gpu_.queue(), 1, &submit, slot.done), "vkQueueSubmit");
    return stats;
}

Renderer::Snapshot Renderer::snapshot(const Frame& frame, VkExtent2D extent) {
    const VkPhysicalDeviceLimits& limits = gpu_.properties().limits;
    if (extent.width > limits.maxFramebufferWidth || extent.height > limits.maxFramebufferHeight) {
        throw Error({},
                    fmt::format("this GPU draws at most {} x {} pixels", limits.maxFramebufferWidth,
                                limits.maxFramebufferHeight),
                    "ask for a smaller picture");
    }
    const PassOptions& options = pass_.options();
    const GpuImage image(gpu_, {options.format, extent, options.views},
                         VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT);
    const std::size_t view_bytes = sizeof(Color) * extent.width * extent.height;
    const Buffer pixels(gpu_, view_bytes * options.views, VK_BUFFER_USAGE_TRANSFER_DST_BIT,
                        Memory::host);

    Snapshot snapshot{.stats = draw(frame, {image.handle, image.view, extent,
                                            VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL})};
    gpu_.run_now([&](VkCommandBuffer commands) {
        const VkBufferImageCopy region{
            .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, options.views},
            .imageExtent = {extent.width, extent.height, 1}};
        vkCmdCopyImageToBuffer(commands, image.handle, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                               pixels.handle, 1, &region);
        after_transfer(commands, VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT);
    });
    for (std::size_t view = 0; view < options.views; ++view) {
        Image& picture = snapshot.views.emplace_back(static_cast<int>(extent.width),
                                                     static_cast<int>(extent.height));
        std::memcpy(picture.pixels.data(), pixels.mapped + view * view_bytes, view_bytes);
        if (options.format != VK_FORMAT_B8G8R8A8_SRGB) continue;
        for (Color& pixel : picture.pixels) std::swap(pixel.r, pixel.b);
    }
    return snapshot;
}

}  // namespace karst
