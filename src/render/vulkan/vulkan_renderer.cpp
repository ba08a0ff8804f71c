#include "render/vulkan/vulkan_renderer.hpp"

#include "render/noise_texture.hpp"

#include <cstring>
#include <utility>

namespace karst {

namespace {

/// After a tone map, only panels that hang in a headset's world and its props have edges to soften.
PassOptions for_last_pass(PassOptions options) {
    if (!options.is_standalone && options.views == 1) options.samples = 1;
    return options;
}

}  // namespace

DescriptorLayout make_frame_layout(const Gpu& gpu) {
    constexpr VkDescriptorType storage = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                               texture = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    return {gpu,
            {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, storage, texture, storage, texture, texture,
             texture, texture, texture, texture}};
}

PipelineOptions pipeline_for(Squares squares) {
    PipelineOptions options{.shading = squares_shadings[static_cast<std::size_t>(squares)],
                            .binding = {0, sizeof(GpuBox), VK_VERTEX_INPUT_RATE_INSTANCE}};
    const bool has_boxes = squares >= Squares::spray && squares <= Squares::props;
    for (std::uint32_t i = 0; i < sizeof(GpuBox) / sizeof(glm::vec3) && has_boxes; ++i)
        options.attributes.push_back(
            {i, 0, VK_FORMAT_R32G32B32_SFLOAT, i * std::uint32_t{sizeof(glm::vec3)}});
    return options;
}

VulkanRenderer::VulkanRenderer(const Gpu& gpu, const MaterialTable& materials,
                               const PassOptions& options)
    : Renderer(options.shadow_side, options.is_standalone),
      gpu_(gpu),
      pass_(gpu, for_last_pass(options)),
      shadows_(gpu, options.shadow_side, shadow_layers_for(options.is_standalone)),
      noise_(gpu, noise_texture(), VK_FORMAT_R8G8B8A8_UNORM),
      frame_layout_(make_frame_layout(gpu)),
      hdr_(options.is_standalone ? std::nullopt
                                 : std::make_optional<HdrFrame>(
                                       gpu, options, frame_layout_.handle(), pass_.pipelines())),
      squares_layout_(make_pipeline_layout(gpu, {frame_layout_.handle()})),
      terrain_(gpu, scene_pipelines(), shadows_.pass(), frame_layout_.handle()) {
    for (std::size_t i = 0; i < squares_.size(); ++i) {
        PipelineOptions pipeline = pipeline_for(static_cast<Squares>(i));
        pipeline.layout = squares_layout_;
        squares_[i] =
            (static_cast<Squares>(i) >= Squares::props ? pass_.pipelines() : scene_pipelines())
                .make(pipeline);
    }
    while (slots_.size() < frames_in_flight) {
        slots_.push_back(
            {gpu.make_commands(),
             KARST_MAKE(gpu, Fence,
                        {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO,
                         .flags = VK_FENCE_CREATE_SIGNALED_BIT}),
             FrameMemory(gpu), GpuTimer(gpu),
             Buffer(gpu, sizeof(Uniforms), VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT, Memory::host),
             Buffer(gpu, sizeof(RowMask) * FramePlan::max_occluders,
                    VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, Memory::host)});
        for (Buffer& buffer : slots_.back().sun_uniforms)
            buffer =
                Buffer(gpu, sizeof(Uniforms), VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT, Memory::host);
    }
    if (hdr_) hdr_->fit({.extent = {1, 1}});
    set_materials(materials);
}

void VulkanRenderer::set_materials(const MaterialTable& materials) {
    const MaterialAtlas atlas = atlas_of(materials, gpu_.properties().limits.maxImageArrayLayers);
    gpu_.wait_idle();
    rock_textures_.emplace(gpu_, atlas.rock);
    small_textures_.emplace(gpu_, atlas.small_blocks);
    large_textures_.emplace(gpu_, atlas.large_blocks);
    looks_ = upload_buffer(gpu_, std::as_bytes(std::span(atlas.looks)),
                           VK_BUFFER_USAGE_STORAGE_BUFFER_BIT);
    make_sets();
}

void VulkanRenderer::make_sets() {
    const SampledTexture &rock = rock_textures_.value(), &lesser = small_textures_.value(),
                         &greater = large_textures_.value();
    for (Slot& slot : slots_) {
        const auto set_with = [&](const Buffer& uniforms) {
            return frame_layout_.make_set(
                {uniforms.handle, looks_.handle, rock.binding(), slot.lights.handle,
                 shadows_.binding(), noise_.binding(), lesser.crisp_binding(), lesser.binding(),
                 greater.binding(), hdr_ ? hdr_->opaque() : noise_.binding()});
        };
        slot.set = set_with(slot.uniforms);
        std::ranges::transform(slot.sun_uniforms, slot.sun_sets.begin(), set_with);
    }
}

int VulkanRenderer::draw_cascade(std::size_t index, const FramePlan::ShadowCascade& cascade) {
    Slot& slot = current();
    std::memcpy(slot.sun_uniforms[index].mapped, &cascade.uniforms, sizeof(Uniforms));
    shadows_.begin(slot.commands, index);
    const int calls = terrain_.draw(slot.commands, slot.memory, slot.sun_sets[index].handle,
                                    cascade.casters, TerrainStage::shadows);
    vkCmdEndRenderPass(slot.commands);
    return calls;
}

void VulkanRenderer::set_panel_atlas(const Image& atlas) {
    gpu_.wait_idle();
    panels_.emplace(gpu_, pass_.pipelines(), atlas);
}

int VulkanRenderer::draw_squares(Squares which, std::uint32_t count,
                                 std::span<const GpuBox> instances) {
    Slot& slot = current();
    if (!instances.empty()) {
        const FrameMemory::Piece piece = slot.memory.copy(instances);
        vkCmdBindVertexBuffers(slot.commands, 0, 1, &piece.buffer, &piece.offset);
    }
    vkCmdBindPipeline(slot.commands, VK_PIPELINE_BIND_POINT_GRAPHICS,
                      squares_[static_cast<std::size_t>(which)]);
    vkCmdBindDescriptorSets(slot.commands, VK_PIPELINE_BIND_POINT_GRAPHICS, squares_layout_, 0, 1,
                            &slot.set.handle, 0, nullptr);
    vkCmdDraw(slot.commands, 6 * count, std::max(static_cast<std::uint32_t>(instances.size()), 1U),
              0, 0);
    return 1;
}

void VulkanRenderer::wait_for_turn() const {
    check(vkWaitForFences(gpu_.device(), 1, slots_[next_slot_].done.address(), VK_TRUE, UINT64_MAX),
          "vkWaitForFences");
}

int VulkanRenderer::draw_scene(const Frame& frame, const FramePlan& plan, const Target& target) {
    using enum FramePass::Stage;
    int calls = run(prepare, frame, plan);
    if (!hdr_) {
        current().framebuffer = pass_.begin(commands(), target);
        calls += run(scene, frame, plan);
        return calls + run(translucent, frame, plan);
    }
    hdr_->begin(commands(), true);
    calls += run(scene, frame, plan);
    hdr_->resolve(commands(), post_image::opaque);
    if (frame.times_passes) lap("opaque resolve");
    hdr_->begin(commands(), false);
    calls += run(translucent, frame, plan);
    hdr_->resolve(commands(), post_image::scene);
    if (frame.times_passes) lap("scene resolve");
    calls += run(post, frame, plan);
    current().framebuffer = pass_.begin(commands(), target);
    return calls;
}

FrameStats VulkanRenderer::submit(const Frame& frame, const Target& target, bool is_photo,
                                  const std::function<void(VkCommandBuffer)>& afterwards,
                                  VkSemaphore signal) {
    KARST_ASSERT(frame.cameras.size() == pass_.options().views);
    wait_for_turn();
    Slot& slot = slots_[next_slot_];
    slot.memory.reset();
    if (hdr_ && hdr_->fit(target)) make_sets();
    pass_.fit(target.extent);
    const VkExtent2D drawn = target.drawn();
    const FramePlan& plan =
        Renderer::plan(frame,
                       {drawn.height,
                        glm::vec2(drawn.width, drawn.height) /
                            glm::vec2(target.extent.width, target.extent.height),
                        scene_pipelines().samples, hdr_.has_value()},
                       is_photo);
    std::memcpy(slot.uniforms.mapped, &plan.uniforms, sizeof plan.uniforms);
    std::ranges::copy(std::as_bytes(std::span(plan.occluders)), slot.lights.mapped);
    FrameStats stats = plan.stats;
    slot.clock.read(stats);

    VkCommandBuffer commands = slot.commands;
    begin_commands(commands);
    slot.clock.start(commands);
    stats.draws += draw_scene(frame, plan, target);
    stats.draws += run(FramePass::Stage::overlay, frame, plan);
    RenderPass::end(commands, target);
    next_slot_ = (next_slot_ + 1) % slots_.size();
    slot.clock.lap(commands);
    afterwards(commands);
    check(vkEndCommandBuffer(commands), "vkEndCommandBuffer");

    const VkPipelineStageFlags wait_stage = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT;
    const VkSubmitInfo submit{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                              .waitSemaphoreCount = target.wait != VK_NULL_HANDLE ? 1U : 0U,
                              .pWaitSemaphores = &target.wait,
                              .pWaitDstStageMask = &wait_stage,
                              .commandBufferCount = 1,
                              .pCommandBuffers = &commands,
                              .signalSemaphoreCount = signal != VK_NULL_HANDLE ? 1U : 0U,
                              .pSignalSemaphores = &signal};
    check(vkResetFences(gpu_.device(), 1, slot.done.address()), "vkResetFences");
    check(vkQueueSubmit(gpu_.queue(), 1, &submit, slot.done), "vkQueueSubmit");
    return stats;
}

std::unique_ptr<Readback> VulkanRenderer::read_back(const Frame& frame, Extent extent,
                                                    FrameStats& stats) {
    const VkPhysicalDeviceLimits& limits = gpu_.properties().limits;
    check_size(extent, {limits.maxFramebufferWidth, limits.maxFramebufferHeight});
    auto readback =
        std::make_unique<Readback>(gpu_, pass_.options(), VkExtent2D{extent.width, extent.height});
    stats = submit(frame, readback->target(), true,
                   [&](VkCommandBuffer recording) { readback->copy(recording); }, {});
    readback->note_submitted();
    return readback;
}

Renderer::Snapshot VulkanRenderer::snapshot(const Frame& frame, Extent extent) {
    const Slot& slot = current();
    Snapshot snapshot = Renderer::snapshot(frame, extent);
    slot.clock.read(snapshot.stats);
    return snapshot;
}

}  // namespace karst
