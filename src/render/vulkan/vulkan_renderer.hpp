#pragma once
#include <optional>

#include "render/vulkan/gpu_timer.hpp"
#include "render/vulkan/hdr_frame.hpp"
#include "render/vulkan/mirror.hpp"
#include "render/vulkan/readback.hpp"
#include "render/vulkan/shadow_map.hpp"
#include "render/vulkan/terrain_renderer.hpp"
#include "render/vulkan/ui_renderer.hpp"

namespace karst {

/// Set 0 of the scene's shaders.
[[nodiscard]] DescriptorLayout make_frame_layout(const Gpu& gpu);
/// All but the layout.
[[nodiscard]] PipelineOptions pipeline_for(Squares squares);

/// The Vulkan back end, which draws into any target, for one view or two.
class VulkanRenderer final : public Renderer {
public:
    /// `gpu` must outlive this.
    VulkanRenderer(const Gpu& gpu, const MaterialTable& materials, const PassOptions& options = {});
    ~VulkanRenderer() override { gpu_.wait_idle(); }

    void set_materials(const MaterialTable& materials) override;
    void set_panel_atlas(const Image& atlas) override;
    void wait_for_turn() const override;

    /// Submits the frame and does not wait for it. Its first view is copied into `copy`, if given,
    /// which must be ready: the frame waits for no image but its own.
    FrameStats draw(const Frame& frame, const Target& target,
                    const std::optional<Target>& copy = {}) {
        return submit(
            frame, target, false,
            [&](VkCommandBuffer recording) {
                if (copy) mirror(recording, target, *copy);
            },
            copy ? copy->signal : target.signal);
    }

    /// It does not wait.
    [[nodiscard]] std::unique_ptr<Readback> read_back(const Frame& frame, Extent extent,
                                                      FrameStats& stats);
    [[nodiscard]] std::unique_ptr<Photo> photograph(const Frame& frame, Extent extent,
                                                    FrameStats& stats) override {
        return read_back(frame, extent, stats);
    }
    [[nodiscard]] Snapshot snapshot(const Frame& frame, Extent extent) override;

    /// What a pass records into.
    [[nodiscard]] VkCommandBuffer commands() const { return slots_[next_slot_].commands; }

private:
    /// What belongs to one frame in flight.
    struct Slot {
        Owned<VkCommandBuffer> commands;
        Owned<VkFence> done;
        FrameMemory memory;
        GpuTimer clock;
        Buffer uniforms, lights;
        DescriptorSet set;
        Owned<VkFramebuffer> framebuffer;
        /// For drawing each cascade.
        std::array<Buffer, shadow_layers> sun_uniforms;
        std::array<DescriptorSet, shadow_layers> sun_sets;
    };

    /// `afterwards` records what follows the drawing. `signal` is optional.
    FrameStats submit(const Frame& frame, const Target& target, bool is_photo,
                      const std::function<void(VkCommandBuffer)>& afterwards, VkSemaphore signal);
    [[nodiscard]] Slot& current() { return slots_[next_slot_]; }

    [[nodiscard]] PipelineTarget scene_pipelines() const {
        return hdr_ ? hdr_->scene_pipelines() : pass_.pipelines();
    }
    /// The GPU must be idle.
    void make_sets();
    /// Up to the overlay. Returns how many draw calls it made.
    int draw_scene(const Frame& frame, const FramePlan& plan, const Target& target);

    void lap(const char* name) override { current().clock.lap(commands(), name); }
    void upload(const FramePlan& plan) override {
        terrain_.upload(commands(), current().memory, plan);
    }
    int draw_cascade(std::size_t index, const FramePlan::ShadowCascade& cascade) override;
    int draw_terrain(const DrawList& list, TerrainStage stage) override {
        return terrain_.draw(commands(), current().memory, current().set.handle, list, stage);
    }
    int draw_squares(Squares which, std::uint32_t count,
                     std::span<const GpuBox> instances) override;
    int draw_panels(const Frame& frame) override {
        return panels_ ? panels_->draw(commands(), current().memory, frame) : 0;
    }
    int draw_filtered(std::size_t image) override {
        hdr_.value().filter(commands(), current().set.handle, image);
        return 1;
    }
    int draw_tone_mapped() override {
        hdr_.value().tone_map(commands(), current().set.handle);
        return 1;
    }

    const Gpu& gpu_;
    RenderPass pass_;

    ShadowMap shadows_;
    std::optional<SampledTexture> rock_textures_, small_textures_, large_textures_;
    SampledTexture noise_;
    Buffer looks_;
    DescriptorLayout frame_layout_;
    std::optional<HdrFrame> hdr_;  ///< Unset at standalone quality.
    Owned<VkPipelineLayout> squares_layout_;
    std::array<Owned<VkPipeline>, squares_shadings.size()> squares_;
    TerrainRenderer terrain_;
    std::optional<UiRenderer> panels_;
    std::vector<Slot> slots_;
    std::size_t next_slot_ = 0;
};

}  // namespace karst
