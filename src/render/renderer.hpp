#pragma once
#include <optional>

#include "render/depth_of_field.hpp"
#include "render/gpu_timer.hpp"
#include "render/material_atlas.hpp"
#include "render/mirror.hpp"
#include "render/readback.hpp"
#include "render/shadow_map.hpp"
#include "render/terrain_renderer.hpp"
#include "render/ui_renderer.hpp"

namespace karst {

/// What a pass records its commands with.
struct PassContext {
    VkCommandBuffer commands;
    FrameMemory& memory;
    VkDescriptorSet frame_set;  ///< Set 0 of the scene's shaders.
    const Frame& frame;
    const FramePlan& plan;
};

/// One step of a frame, with a profiler zone of its name.
struct FramePass {
    enum class Stage : std::uint8_t {
        prepare,  ///< Outside any render pass.
        scene,    ///< In the forward pass.
        overlay,  ///< In the render pass that writes the target, after any depth of field.
    };

    const char* name;
    Stage stage;
    std::function<int(const PassContext&)> record;  ///< Returns how many draw calls it made.
};

/// The Vulkan back end: a forward renderer that runs a list of passes over a FramePlan, into any
/// target, for one view or two. One thread uses it.
class Renderer {
public:
    /// `gpu` must outlive this.
    Renderer(const Gpu& gpu, const MaterialTable& materials, const PassOptions& options = {});
    ~Renderer() { gpu_.wait_idle(); }
    Renderer(const Renderer&) = delete;
    Renderer& operator=(const Renderer&) = delete;

    /// Both wait for the GPU to go idle. A frame may have panels only once there is an atlas.
    void set_materials(const MaterialTable& materials);
    void set_panel_atlas(const Image& atlas);

    /// They show from the next frame.
    void apply(std::vector<MeshChange> changes) { planner_.apply(std::move(changes)); }

    /// Stage by stage, they run in this order. Insert one to add it.
    [[nodiscard]] std::vector<FramePass>& passes() { return passes_; }

    /// Waits until the GPU is less than `frames_in_flight` behind. `draw` does so itself; calling
    /// this before reading input keeps the wait out of the input's delay.
    void wait_for_turn() const;
    /// Submits the frame and does not wait for it. Its first view is copied into `copy`, if given,
    /// which must be ready: the frame waits for no image but its own.
    FrameStats draw(const Frame& frame, const Target& target,
                    const std::optional<Target>& copy = {}) {
        return submit(
            frame, target, false,
            [&](VkCommandBuffer commands) {
                if (copy) mirror(commands, target, *copy);
            },
            copy ? copy->signal : target.signal);
    }

    struct Snapshot {
        std::vector<Image> views;
        FrameStats stats;
    };
    /// Draws into memory, with every shadow up to date, and does not wait.
    [[nodiscard]] std::unique_ptr<Readback> photograph(const Frame& frame, VkExtent2D extent,
                                                       FrameStats* stats = nullptr);
    /// The same, and waits.
    [[nodiscard]] Snapshot snapshot(const Frame& frame, VkExtent2D extent);

private:
    /// What belongs to one frame in flight.
    struct Slot {
        Owned<VkCommandBuffer> commands;
        Owned<VkFence> done;
        FrameMemory memory;
        GpuTimer clock;
        Buffer uniforms, lights;
        DescriptorSet set;
        std::array<Owned<VkFramebuffer>, 2> framebuffers;
        /// For drawing each cascade.
        std::array<Buffer, Cascades::radii.size()> sun_uniforms;
        std::array<DescriptorSet, Cascades::radii.size()> sun_sets;
    };

    /// `afterwards` records what follows the drawing. `signal` is optional.
    FrameStats submit(const Frame& frame, const Target& target, bool is_photo,
                      const std::function<void(VkCommandBuffer)>& afterwards, VkSemaphore signal);
    [[nodiscard]] std::vector<FramePass> standard_passes();
    /// Each returns how many draw calls it made.
    int run(FramePass::Stage stage, const PassContext& context) const;
    int draw_shadows(const PassContext& context);
    int draw_squares(const PassContext& context, VkPipeline pipeline, std::uint32_t count,
                     std::size_t instances = 1) const;
    int draw_boxes(const PassContext& context, std::span<const GpuBox> boxes) const;

    const Gpu& gpu_;
    RenderPass pass_;
    DepthOfField depth_of_field_;
    ShadowMap shadows_;
    FramePlanner planner_;
    std::optional<SampledTexture> textures_;
    Buffer looks_;
    DescriptorLayout frame_layout_;
    Owned<VkPipelineLayout> air_layout_;
    Owned<VkPipeline> sky_, specks_, veil_, box_pipeline_;
    TerrainRenderer terrain_;
    std::optional<UiRenderer> panels_, ui_after_blur_;
    std::vector<FramePass> passes_ = standard_passes();
    std::vector<Slot> slots_;
    std::size_t next_slot_ = 0;
};

}  // namespace karst
