#include "render/renderer.hpp"

#include <fmt/core.h>

#include <cstring>
#include <utility>

namespace karst {
namespace {

/// As the inputs of shaders/debris.vert.
struct ChipInstance {
    glm::vec3 centre, color;
    glm::mat3 half_sides;
};

std::vector<VkVertexInputAttributeDescription> chip_attributes() {
    std::vector<VkVertexInputAttributeDescription> attributes;
    for (std::uint32_t offset = 0; offset < sizeof(ChipInstance); offset += sizeof(glm::vec3))
        attributes.push_back(
            {static_cast<std::uint32_t>(attributes.size()), 0, VK_FORMAT_R32G32B32_SFLOAT, offset});
    return attributes;
}

void write_lights(const Frame& frame, Vec3 base, std::byte* to) {
    for (std::size_t i = 0; i < std::min(frame.lights.size(), MovingLight::limit); ++i) {
        const MovingLight& light = frame.lights[i];
        const MovingLightData data{{light.place - base, 0},
                                   {light.color, 0},
                                   {corner_of(light.corner) - base, 0},
                                   light.opaque};
        std::memcpy(to + i * sizeof data, &data, sizeof data);
    }
}

}  // namespace

Renderer::Renderer(const Gpu& gpu, const MaterialTable& materials, const PassOptions& options)
    : gpu_(gpu),
      pass_(gpu, options),
      lens_(gpu, options),
      shadows_(gpu, options.shadow_side),
      cascades_(static_cast<int>(options.shadow_side)),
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
      chips_(pass_.make_pipeline({"debris",
                                  PipelineOptions::Style::two_sided,
                                  air_layout_,
                                  {0, sizeof(ChipInstance), VK_VERTEX_INPUT_RATE_INSTANCE},
                                  chip_attributes()})),
      terrain_(gpu, pass_, shadows_.pass(), frame_layout_.handle()) {
    while (slots_.size() < frames_in_flight) {
        slots_.push_back(
            {gpu.make_commands(),
             KARST_MAKE(gpu, Fence,
                        {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO,
                         .flags = VK_FENCE_CREATE_SIGNALED_BIT}),
             FrameMemory(gpu), GpuClock(gpu),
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

void Renderer::apply(std::vector<MeshChange> changes) {
    cascades_.note(changes);
    meshes_.apply(std::move(changes));
}

void Renderer::draw_shadows(Slot& slot, const Frame& frame, Uniforms& uniforms, FrameStats& stats) {
    const std::size_t count = frame.shadow_cascades();
    const VoxelPos base{uniforms.base.x, uniforms.base.y, uniforms.base.z};
    for (const std::size_t i :
         cascades_.advance(frame.cameras[0].eye, daylight_at(frame.hour).towards_light, count,
                           std::exchange(is_snapshot_, false))) {
        const Uniforms from_sun = uniforms.casting(cascades_.view(i));
        std::memcpy(slot.sun_uniforms[i].mapped, &from_sun, sizeof from_sun);
        meshes_.cast(cascades_.view(i), frame.cameras[0].eye, frame.detail, base, casters_);
        shadows_.begin(slot.commands, i);
        stats.draws += terrain_.draw(slot.commands, slot.memory, slot.sun_sets[i].handle, casters_,
                                     TerrainDrawer::Stage::shadows);
        vkCmdEndRenderPass(slot.commands);
        stats.shadow_triangles += casters_.triangles;
    }
    for (std::size_t i = 0; i < count; ++i)
        uniforms.add_cascade(cascades_.view(i), pass_.options().shadow_side);
}

void Renderer::set_panel_atlas(const Image& atlas) {
    gpu_.wait_idle();
    panels_.emplace(gpu_, pass_, atlas);
    panels_after_lens_.emplace(gpu_, lens_.pass(), atlas);
}

int Renderer::draw_squares(const Slot& slot, VkPipeline pipeline, std::uint32_t count,
                           std::size_t instances) const {
    vkCmdBindPipeline(slot.commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    vkCmdBindDescriptorSets(slot.commands, VK_PIPELINE_BIND_POINT_GRAPHICS, air_layout_, 0, 1,
                            &slot.set.handle, 0, nullptr);
    vkCmdDraw(slot.commands, 6 * count, static_cast<std::uint32_t>(instances), 0, 0);
    return 1;
}

int Renderer::draw_chips(Slot& slot, std::span<const Chip> chips, Vec3 base) const {
    if (chips.empty()) return 0;
    std::vector<ChipInstance> instances;
    for (const Chip& chip : chips)
        instances.push_back({chip.centre - base, chip.color, chip.half_sides});
    const FrameMemory::Piece piece = slot.memory.copy(std::span(instances));
    vkCmdBindVertexBuffers(slot.commands, 0, 1, &piece.buffer, &piece.offset);
    return draw_squares(slot, chips_, face_count, chips.size());
}

int Renderer::draw_scene(Slot& slot, const Frame& frame, Vec3 base) const {
    int calls = terrain_.draw(slot.commands, slot.memory, slot.set.handle, list_,
                              TerrainDrawer::Stage::solid);
    calls += draw_chips(slot, frame.chips, base);
    calls += draw_squares(slot, sky_, 1);
    calls += terrain_.draw(slot.commands, slot.memory, slot.set.handle, list_,
                           TerrainDrawer::Stage::blended);
    if (frame.liquid) calls += draw_squares(slot, specks_, 3000);
    return calls + (frame.blackout > 0 || frame.vignette > 0 ? draw_squares(slot, veil_, 1) : 0);
}

void Renderer::wait_for_turn() const {
    check(vkWaitForFences(gpu_.device(), 1, slots_[next_slot_].done.address(), VK_TRUE, UINT64_MAX),
          "vkWaitForFences");
}

FrameStats Renderer::submit(const Frame& frame, const Target& target,
                            const std::function<void(VkCommandBuffer)>& afterwards,
                            VkSemaphore signal) {
    KARST_ASSERT(frame.cameras.size() == pass_.options().views);
    wait_for_turn();
    Slot& slot = slots_[next_slot_];
    next_slot_ = (next_slot_ + 1) % slots_.size();
    slot.memory.reset();

    const VoxelPos base = origin_of(chunk_of(voxel_at(frame.cameras[0].eye)));
    FrameStats stats{.triangles = 12 * (frame.chips.size() + frame.props.size()),
                     .gpu_seconds = slot.clock.seconds()};
    VkCommandBuffer commands = slot.commands;
    begin_commands(commands);
    slot.clock.start(commands);
    terrain_.upload(commands, slot.memory, meshes_);
    Uniforms uniforms(frame, base, target.drawn().height);
    draw_shadows(slot, frame, uniforms, stats);

    // The views share the cost of the shadows. It is set aside in every frame, or the fog would
    // pulse.
    const std::size_t spent =
        stats.triangles + (frame.shadow_cascades() > 0 ? casters_.triangles / 2 : 0);
    meshes_.cull(frame.culling.empty() ? frame.cameras : frame.culling, frame.limits(spent), base,
                 list_);
    uniforms.reach = static_cast<float>(list_.reach);
    std::memcpy(slot.uniforms.mapped, &uniforms, sizeof uniforms);
    write_lights(frame, corner_of(base), slot.lights.mapped);
    stats.chunks = list_.chunks;
    stats.triangles += list_.triangles;
    stats.hidden_triangles = list_.hidden_triangles;
    const Target scene_target = frame.focus ? lens_.scene_target(target.extent) : target;
    slot.framebuffers[0] = pass_.begin(commands, scene_target);
    stats.draws += draw_scene(slot, frame, corner_of(base));
    if (frame.focus) {
        Pass::end(commands, scene_target);
        slot.framebuffers[1] = lens_.pass().begin(commands, target);
        lens_.draw(commands);
        ++stats.draws;
    }
    const std::optional<PanelDrawer>& panels = frame.focus ? panels_after_lens_ : panels_;
    if (frame.panels != nullptr && panels)
        stats.draws += panels->draw(commands, slot.memory, frame);
    if (!frame.focus) stats.draws += draw_chips(slot, frame.props, corner_of(base));
    Pass::end(commands, target);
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
    is_snapshot_ = true;
    const FrameStats drawn = submit(
        frame, readback->target(), [&](VkCommandBuffer commands) { readback->copy(commands); }, {});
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
