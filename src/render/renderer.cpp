#include "render/renderer.hpp"
#include "core/profiler.hpp"

#include <fmt/core.h>

#include <cstring>
#include <utility>

namespace karst {
namespace {

std::vector<VkVertexInputAttributeDescription> box_attributes() {
    std::vector<VkVertexInputAttributeDescription> attributes;
    for (std::uint32_t offset = 0; offset < sizeof(GpuBox); offset += sizeof(glm::vec3))
        attributes.push_back(
            {static_cast<std::uint32_t>(attributes.size()), 0, VK_FORMAT_R32G32B32_SFLOAT, offset});
    return attributes;
}

}  // namespace

Renderer::Renderer(const Gpu& gpu, const MaterialTable& materials, const PassOptions& options)
    : gpu_(gpu),
      pass_(gpu, options),
      depth_of_field_(gpu, options),
      shadows_(gpu, options.shadow_side),
      planner_(options.shadow_side),
      frame_layout_(gpu,
                    {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                     VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                     VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER}),
      air_layout_(make_pipeline_layout(gpu, {frame_layout_.handle()})),
      sky_(pass_.make_pipeline(
          {.shaders = "sky", .style = PipelineOptions::Style::background, .layout = air_layout_})),
      specks_(pass_.make_pipeline({.shaders = "specks",
                                   .style = PipelineOptions::Style::translucent,
                                   .layout = air_layout_})),
      veil_(pass_.make_pipeline({.shaders = "sky",
                                 .style = PipelineOptions::Style::overlay,
                                 .layout = air_layout_,
                                 .fragment_shader = "veil"})),
      box_pipeline_(pass_.make_pipeline({"boxes",
                                         PipelineOptions::Style::two_sided,
                                         air_layout_,
                                         {0, sizeof(GpuBox), VK_VERTEX_INPUT_RATE_INSTANCE},
                                         box_attributes()})),
      terrain_(gpu, pass_, shadows_.pass(), frame_layout_.handle()) {
    while (slots_.size() < frames_in_flight) {
        slots_.push_back(
            {gpu.make_commands(),
             KARST_MAKE(gpu, Fence,
                        {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO,
                         .flags = VK_FENCE_CREATE_SIGNALED_BIT}),
             FrameMemory(gpu), GpuTimer(gpu),
             Buffer(gpu, sizeof(Uniforms), VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT, Memory::host),
             Buffer(gpu, sizeof(MovingLightData) * MovingLight::limit,
                    VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, Memory::host)});
        for (Buffer& buffer : slots_.back().sun_uniforms)
            buffer =
                Buffer(gpu, sizeof(Uniforms), VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT, Memory::host);
    }
    set_materials(materials);
}

void Renderer::set_materials(const MaterialTable& materials) {
    const MaterialAtlas atlas(materials);
    if (const std::uint32_t limit = gpu_.properties().limits.maxImageArrayLayers;
        atlas.levels[0].size() > limit) {
        throw Error({},
                    fmt::format("the world has {} different textures, and this GPU holds {}",
                                atlas.levels[0].size(), limit),
                    "use fewer pictures and two-colour patterns in the recipe");
    }
    gpu_.wait_idle();
    const SampledTexture& textures = textures_.emplace(gpu_, atlas.levels);
    looks_ = upload_buffer(gpu_, std::as_bytes(std::span(atlas.looks)),
                           VK_BUFFER_USAGE_STORAGE_BUFFER_BIT);
    for (Slot& slot : slots_) {
        const auto set_with = [&](const Buffer& uniforms) {
            return frame_layout_.make_set({uniforms.handle, looks_.handle, textures.binding(),
                                           slot.lights.handle, shadows_.binding()});
        };
        slot.set = set_with(slot.uniforms);
        std::ranges::transform(slot.sun_uniforms, slot.sun_sets.begin(), set_with);
    }
}

std::vector<FramePass> Renderer::standard_passes() {
    using enum FramePass::Stage;
    using Context = const PassContext&;
    const auto terrain = [this](TerrainRenderer::Stage stage) {
        return [this, stage](Context c) {
            return terrain_.draw(c.commands, c.memory, c.frame_set, c.plan.terrain, stage);
        };
    };
    return {
        {"uploads", prepare,
         [this](Context c) {
             terrain_.upload(c.commands, c.memory, c.plan);
             return 0;
         }},
        {"shadows", prepare, [this](Context c) { return draw_shadows(c); }},
        {"opaque terrain", scene, terrain(TerrainRenderer::Stage::solid)},
        {"boxes", scene, [this](Context c) { return draw_boxes(c, c.plan.boxes); }},
        {"sky", scene, [this](Context c) { return draw_squares(c, sky_, 1); }},
        {"translucent terrain", scene, terrain(TerrainRenderer::Stage::blended)},
        {"underwater particles", scene,
         [this](Context c) { return c.frame.liquid ? draw_squares(c, specks_, 3000) : 0; }},
        {"vignette", scene,
         [this](Context c) {
             return c.frame.blackout > 0 || c.frame.vignette > 0 ? draw_squares(c, veil_, 1) : 0;
         }},
        {"ui", overlay,
         [this](Context c) {
             const std::optional<UiRenderer>& drawer = c.frame.focus ? ui_after_blur_ : panels_;
             return c.frame.panels != nullptr && drawer
                        ? drawer->draw(c.commands, c.memory, c.frame)
                        : 0;
         }},
        {"props", overlay,
         [this](Context c) { return c.frame.focus ? 0 : draw_boxes(c, c.plan.props); }},
    };
}

int Renderer::run(FramePass::Stage stage, const PassContext& context) const {
    int calls = 0;
    for (const FramePass& pass : passes_) {
        if (pass.stage != stage) continue;
        const ProfileZone zone(pass.name);
        calls += pass.record(context);
    }
    return calls;
}

int Renderer::draw_shadows(const PassContext& context) {
    const Slot& slot = slots_[next_slot_];
    int calls = 0;
    for (std::size_t i = 0; i < context.plan.cascades.size(); ++i) {
        const FramePlan::ShadowCascade& cascade = context.plan.cascades[i];
        if (!cascade.is_redrawn) continue;
        std::memcpy(slot.sun_uniforms[i].mapped, &cascade.uniforms, sizeof(Uniforms));
        shadows_.begin(context.commands, i);
        calls += terrain_.draw(context.commands, context.memory, slot.sun_sets[i].handle,
                               cascade.casters, TerrainRenderer::Stage::shadows);
        vkCmdEndRenderPass(context.commands);
    }
    return calls;
}

void Renderer::set_panel_atlas(const Image& atlas) {
    gpu_.wait_idle();
    panels_.emplace(gpu_, pass_, atlas);
    ui_after_blur_.emplace(gpu_, depth_of_field_.pass(), atlas);
}

int Renderer::draw_squares(const PassContext& context, VkPipeline pipeline, std::uint32_t count,
                           std::size_t instances) const {
    vkCmdBindPipeline(context.commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    vkCmdBindDescriptorSets(context.commands, VK_PIPELINE_BIND_POINT_GRAPHICS, air_layout_, 0, 1,
                            &context.frame_set, 0, nullptr);
    vkCmdDraw(context.commands, 6 * count, static_cast<std::uint32_t>(instances), 0, 0);
    return 1;
}

int Renderer::draw_boxes(const PassContext& context, std::span<const GpuBox> boxes) const {
    if (boxes.empty()) return 0;
    const FrameMemory::Piece piece = context.memory.copy(boxes);
    vkCmdBindVertexBuffers(context.commands, 0, 1, &piece.buffer, &piece.offset);
    return draw_squares(context, box_pipeline_, face_count, boxes.size());
}

void Renderer::wait_for_turn() const {
    check(vkWaitForFences(gpu_.device(), 1, slots_[next_slot_].done.address(), VK_TRUE, UINT64_MAX),
          "vkWaitForFences");
}

FrameStats Renderer::submit(const Frame& frame, const Target& target, bool is_photo,
                            const std::function<void(VkCommandBuffer)>& afterwards,
                            VkSemaphore signal) {
    KARST_ASSERT(frame.cameras.size() == pass_.options().views);
    wait_for_turn();
    Slot& slot = slots_[next_slot_];
    slot.memory.reset();
    const FramePlan& plan = planner_.plan(frame, target.drawn().height, is_photo);
    std::memcpy(slot.uniforms.mapped, &plan.uniforms, sizeof plan.uniforms);
    std::ranges::copy(std::as_bytes(std::span(plan.lights)), slot.lights.mapped);
    FrameStats stats = plan.stats;
    stats.gpu_seconds = slot.clock.seconds();

    VkCommandBuffer commands = slot.commands;
    begin_commands(commands);
    slot.clock.start(commands);
    const PassContext context{commands, slot.memory, slot.set.handle, frame, plan};
    stats.draws += run(FramePass::Stage::prepare, context);
    const Target scene_target = frame.focus ? depth_of_field_.scene_target(target.extent) : target;
    slot.framebuffers[0] = pass_.begin(commands, scene_target);
    stats.draws += run(FramePass::Stage::scene, context);
    if (frame.focus) {
        const ProfileZone zone("depth of field");
        RenderPass::end(commands, scene_target);
        slot.framebuffers[1] = depth_of_field_.pass().begin(commands, target);
        depth_of_field_.draw(commands);
        ++stats.draws;
    }
    stats.draws += run(FramePass::Stage::overlay, context);
    RenderPass::end(commands, target);
    next_slot_ = (next_slot_ + 1) % slots_.size();
    slot.clock.stop(commands);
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

std::unique_ptr<Readback> Renderer::photograph(const Frame& frame, VkExtent2D extent,
                                               FrameStats* stats) {
    auto readback = std::make_unique<Readback>(gpu_, pass_.options(), extent);
    const FrameStats drawn =
        submit(frame, readback->target(), true,
               [&](VkCommandBuffer commands) { readback->copy(commands); }, {});
    readback->note_submitted();
    if (stats != nullptr) *stats = drawn;
    return readback;
}

Renderer::Snapshot Renderer::snapshot(const Frame& frame, VkExtent2D extent) {
    const Slot& slot = slots_[next_slot_];
    Snapshot snapshot;
    const std::unique_ptr<Readback> readback = photograph(frame, extent, &snapshot.stats);
    for (std::size_t view = 0; view < pass_.options().views; ++view)
        snapshot.views.push_back(readback->picture(view));
    snapshot.stats.gpu_seconds = slot.clock.seconds();
    return snapshot;
}

}  // namespace karst
